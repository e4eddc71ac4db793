"""What the table readers of every language share."""

from generator.diagnostics import Location

MIN_KEY_COUNT = 2


class UnsupportedTableError(Exception):
    """A hand-written table that the IR cannot represent."""

    def __init__(self, location: Location, reason: str) -> None:
        super().__init__(reason)
        self.location, self.reason = location, reason


def format_excerpt(code: str) -> str:
    """Format `code` for a message: in backticks, on one line, truncated to 48 characters."""
    line = " ".join(code.split())
    return f"`{line}`" if len(line) <= 48 else f"`{line[:44]} ...`"
