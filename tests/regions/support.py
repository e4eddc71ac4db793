import re

from tests.support import write_file, write_schema

ENUM = "enums: {Op: {members: {%s}}}\n"
HOST = "// head\n// opmap:begin ops\n// opmap:end ops\n// tail\n"


def make_schema(path="ops.hpp", members="ADD: 0", region="ops", keys=""):
    regions = f"regions: {{{region}: {{define: [Op], functions: {{}}}}}}"
    return ENUM % members + f"outputs: {{'{path}': {{{keys}{regions}}}}}\n"


def create_project(directory, host=HOST, path="ops.hpp", **options):
    """Return the schema and the host. The host of a C++ region includes what the region needs."""
    if path.endswith(".hpp"):
        host = "#include <cstdint>\n" + host
    schema = write_schema(directory, make_schema(path, **options))
    return schema, write_file(directory / "out" / path, host)


def remove_bodies(text):
    """Return the hand-written text, found independently of opmap's scanner."""
    return re.sub(
        r"(?s)(opmap:begin \w+[^\r\n]*(?:\r\n|\r|\n)).*?([^\r\n]*opmap:end)", r"\1\2", text
    )
