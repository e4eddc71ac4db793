"""Helpers that write a source file, read enums from it, and simplify the result for comparison."""

from contextlib import suppress
from pathlib import Path

from generator.diagnostics import Location, OpmapError
from generator.frontends import _create_reader, _run_task, read_enums
from generator.frontends.query import EnumQuery
from generator.naming import NamePattern
from tests.support import compile_program, run_command

SCHEMA_LOCATION = Location(Path("ops.yaml"), 7, 5)


def write_file(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def make_query(file, **keys):
    """Build an EnumQuery from import keys in their schema form."""
    for key in {"macros", "member", "text"} & keys.keys():
        keys[key] = NamePattern.parse(keys[key])
    keys["exclude"] = frozenset(keys.get("exclude", ()))
    return EnumQuery(file, SCHEMA_LOCATION, **keys)


def read_queries(queries):
    enums = read_enums(queries)
    for result in enums:
        if isinstance(result, OpmapError):
            raise result
    return enums


def read_enum(file, **keys):
    return read_queries([make_query(file, **keys)])[0]


def read_error(file, **keys):
    """Return the only diagnostic of an import that is expected to fail."""
    (result,) = read_enums([make_query(file, **keys)])
    assert isinstance(result, OpmapError), result
    (diagnostic,) = result.diagnostics
    assert diagnostic.where == SCHEMA_LOCATION
    assert diagnostic.hint
    return diagnostic


def get_values(enum):
    return {member.declared_name: member.value for member in enum.members}


def get_aliases(enum):
    return {member.declared_name: member.alias_of for member in enum.members if member.alias_of}


def get_docs(enum):
    return {member.declared_name: member.doc for member in enum.members if member.doc}


def get_note_lines(diagnostic):
    return [(note.where.file.name, note.where.line) for note in diagnostic.notes]


def evaluate_with_compiler(header, expressions, *flags, std="c17"):
    """Return the values of `expressions` in a program that includes `header`."""
    statements = "".join(f'printf("%lld\\n", (long long)({item}));\n' for item in expressions)
    source = f'#include <stdio.h>\n#include "{header.name}"\nint main(void) {{\n{statements}}}\n'
    program = compile_program(header.parent, source, "-w", *flags, std=std)
    return dict(zip(expressions, map(int, run_command(program).stdout.split()), strict=True))


def list_enums(file, include_dirs=()):
    """Return the named enums that `file` itself declares and that can be imported."""
    query = EnumQuery(file, Location(file), include_dirs=tuple(include_dirs))
    return _run_task(_build_declared_enums, [query])


def _build_declared_enums(batch):
    enums = {}
    for entry in _create_reader(batch).named_enums:
        if entry.location.file == batch[0].file:
            with suppress(OpmapError):
                enums[entry.names[0]] = entry.build()
    return enums
