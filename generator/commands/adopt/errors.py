"""The error by which a conversion declines a table."""


class InexactError(Exception):
    """Code that a schema cannot regenerate exactly. The argument is the reason."""
