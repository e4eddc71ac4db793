"""The file of accepted findings. It has no line numbers, so it survives edits."""

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from generator.commands.audit.findings import Finding
from generator.diagnostics import Location, format_path, make_error
from generator.files import get_relative_path, read_text
from generator.output.atomic import commit_changes
from generator.output.change import FileChange

_VERSION_KEY = "opmap_baseline"
_VERSION = 1


class BaselineKey(NamedTuple):
    # Relative to the baseline's directory.
    file: str
    rule: str
    subject: str


class Baseline:
    def __init__(self, path: Path, *, may_be_missing: bool) -> None:
        self._path = Path(os.path.abspath(path))
        self._accepted: dict[BaselineKey, set[str]] = {}
        if os.path.exists(path):
            self._parse_entries(read_text(self._path))
        elif not may_be_missing:
            message = f"baseline `{format_path(path)}` does not exist"
            raise make_error(Location(path), "file", message, "create it with `--update-baseline`")

    def contains_finding(self, finding: Finding) -> bool:
        """A finding that gains a member is new; one that loses a member is not."""
        keys = self._accepted.get(self._make_key(finding))
        return keys is not None and keys.issuperset(finding.keys)

    def replace_findings(self, findings: Iterable[Finding], audited: Sequence[Path]) -> None:
        """Write `findings`, and keep the entries of files outside the `audited` paths."""
        roots = [os.path.realpath(path) for path in audited]
        self._accepted = {
            key: keys
            for key, keys in self._accepted.items()
            if not any(map((self._path.parent / key.file).resolve().is_relative_to, roots))
        }
        for finding in findings:
            self._accepted.setdefault(self._make_key(finding), set()).update(finding.keys)
        entries = [
            key._asdict() | {"keys": sorted(keys)} for key, keys in sorted(self._accepted.items())
        ]
        text = json.dumps({_VERSION_KEY: _VERSION, "findings": entries}, indent=2) + "\n"
        change = FileChange(Path(os.path.realpath(self._path)), None, text.encode())
        commit_changes([change], f"baseline-{os.getpid()}")

    def _make_key(self, finding: Finding) -> BaselineKey:
        file = get_relative_path(finding.where.file.resolve(), self._path.parent.resolve())
        return BaselineKey(file, finding.rule, finding.subject)

    def _parse_entries(self, text: str) -> None:
        hint = "correct it, or delete it and run with `--update-baseline`"
        try:
            document = json.loads(text) if text.strip() else {_VERSION_KEY: 1, "findings": []}
        except json.JSONDecodeError as error:
            location = Location(self._path, error.lineno, error.colno)
            message = f"the baseline is not valid JSON: {error.msg}"
            raise make_error(location, "syntax", message, hint) from None
        except RecursionError, ValueError:
            document = None
        message = f"`{format_path(self._path)}` is not a version {_VERSION} baseline"
        shape_error = make_error(Location(self._path), "shape", message, hint)
        match document:
            case {"opmap_baseline": version, "findings": list(entries)} if version == _VERSION:
                pass
            case _:
                raise shape_error
        for entry in entries:
            match entry:
                case {
                    "file": str(file),
                    "rule": str(rule),
                    "subject": str(name),
                    "keys": [*keys],
                } if "\0" not in file and all(isinstance(key, str) for key in keys):
                    self._accepted.setdefault(BaselineKey(file, rule, name), set()).update(keys)
                case _:
                    raise shape_error
