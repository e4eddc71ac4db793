"""Reads enums from a .proto file by compiling it to a descriptor set with protoc."""

import os
import re
from functools import cached_property
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory

lazy from grpc_tools import protoc

from generator.diagnostics import Location, OpmapError, RuleId, make_error
from generator.files import read_bytes
from generator.frontends.protobuf.descriptor_reader import DescriptorSetReader
from generator.frontends.subprocess_runner import run_in_subprocess

_ERROR_LINE = re.compile(
    r"^(?P<file>.+?):(?P<line>\d+):(?P<column>\d+): (?!warning)(?P<message>.*)", re.MULTILINE
)


class ProtoReader(DescriptorSetReader):
    @cached_property
    def _import_roots(self) -> list[Path]:
        """The import search path. The file's name in generated code is relative to the first."""
        parent = Path(os.path.abspath(self.options.file.parent))
        include_dirs = [Path(os.path.abspath(path)) for path in self.options.include_dirs]
        first_root = next((root for root in include_dirs if parent.is_relative_to(root)), parent)
        return list(dict.fromkeys([first_root, *include_dirs, parent]))

    @cached_property
    def _descriptor_name(self) -> str:
        file = Path(os.path.abspath(self.options.file))
        return file.relative_to(self._import_roots[0]).as_posix()

    def find_source_file(self, descriptor_name: str) -> Path | None:
        if descriptor_name == self._descriptor_name:
            return self.options.file
        candidates = (root / descriptor_name for root in self._import_roots)
        return next(filter(os.path.isfile, candidates), None)

    def load_descriptor_set(self) -> bytes:
        file = self.options.file
        # protoc reads the file itself; this call applies the checks common to all input files.
        read_bytes(file, self.options.location)
        with TemporaryDirectory() as directory:
            output_file = Path(directory, "set.binpb")
            exit_status, stderr = run_in_subprocess(
                _run_protoc, self._import_roots, self._descriptor_name, output_file, input_file=file
            )
            if exit_status:
                raise self._parse_error(stderr)
            return output_file.read_bytes()

    def _parse_error(self, stderr: str) -> OpmapError:
        location, message = Location(self.options.file), stderr.strip().partition("\n")[0]
        if match := _ERROR_LINE.search(stderr):
            file = self.find_source_file(match["file"]) or self.options.file
            location = Location(file, int(match["line"]), int(match["column"]))
            message = match["message"].strip()
        hint = f"check that protoc accepts `{location.file.name}`"
        if "was not found" in message:
            hint = "add the root directory of the import path to `include_dirs`"
        rule: RuleId = "limit" if "recursion limit" in message else "import"
        return make_error(location, rule, message.rstrip("."), hint)


def _run_protoc(import_roots: list[Path], descriptor_name: str, output_file: Path) -> int:
    # The first root is passed as ".", since its path may contain `:` or `=`, which -I interprets.
    os.chdir(import_roots[0])
    directories = [".", *import_roots[1:], resources.files("grpc_tools") / "_proto"]
    arguments = [
        *(f"-I{directory}" for directory in directories),
        "--include_imports",
        "--include_source_info",
        f"--descriptor_set_out={output_file}",
        f"./{descriptor_name}",
    ]
    return int(protoc.main(["protoc", *arguments]))
