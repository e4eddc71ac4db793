import pytest

from generator import OpmapError
from tests.support import read_tree


def make_schema(*outputs, members="ADD: 0"):
    entries = ", ".join(f"'{path}': {{define: [Op]}}" for path in outputs)
    return f"enums: {{Op: {{members: {{{members}}}}}}}\noutputs: {{{entries}}}\n"


def list_files(directory):
    return sorted(read_tree(directory).keys() - {"opmap.manifest"})


def capture_diagnostics(command, *arguments, **options):
    with pytest.raises(OpmapError) as raised:
        command(*arguments, **options)
    return raised.value.diagnostics


def append_text(path, text):
    with path.open("a") as file:
        file.write(text)


def replace_text(path, old, new):
    content = path.read_bytes()
    assert old.encode() in content
    path.write_bytes(content.replace(old.encode(), new.encode()))
