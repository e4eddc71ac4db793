"""Findings as a SARIF 2.1.0 log."""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from generator import __version__
from generator.commands.audit.findings import Finding
from generator.diagnostics import Diagnostic, Location, format_path

_SCHEMA_URI = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_RULE_DESCRIPTIONS = frozendict(
    {
        "crossed": "A row crosses names in a table whose other rows match by name",
        "disagree": "Copies or inverses of a table differ in a row",
        "duplicate": "A table repeats a key",
        "mirror": "Copies of an enum differ in ids or members",
        "one-way": "A copy or an inverse of a table lacks a row",
        "punctuation": "A string has a stray quote, or a comma is missing between two strings",
        "shifted": "A positional array is out of step with its enum",
        "unmapped": "A nearly complete table lacks a member of its enum",
    }
)


def build_sarif_log(diagnostics: Sequence[Diagnostic]) -> dict[str, Any]:
    """A diagnostic that is not a `Finding` is a failure of the run itself."""
    failures = [item for item in diagnostics if not isinstance(item, Finding)]
    rules = [
        {"id": rule, "shortDescription": {"text": text}}
        for rule, text in _RULE_DESCRIPTIONS.items()
    ]
    invocation = {
        "executionSuccessful": not failures,
        "toolExecutionNotifications": [_serialize_diagnostic(item) for item in failures],
    }
    run = {
        "tool": {"driver": {"name": "opmap", "version": __version__, "rules": rules}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
    }
    # An empty list would close every open alert.
    if not failures:
        run["results"] = [
            _serialize_finding(item) for item in diagnostics if isinstance(item, Finding)
        ]
    return {"$schema": _SCHEMA_URI, "version": "2.1.0", "runs": [run]}


def _serialize_finding(finding: Finding) -> dict[str, Any]:
    identity = repr((finding.rule, _format_uri(finding.where.file), finding.subject, finding.keys))
    return _serialize_diagnostic(finding) | {
        "ruleId": finding.rule,
        "relatedLocations": [
            _serialize_location(location) | {"id": index, "message": _serialize_message(message)}
            for index, (location, message) in enumerate(finding.notes, start=1)
        ],
        "partialFingerprints": {"opmap/v1": hashlib.sha256(identity.encode()).hexdigest()},
    }


def _serialize_diagnostic(diagnostic: Diagnostic) -> dict[str, Any]:
    text = diagnostic.message + (f"\nhint: {diagnostic.hint}" if diagnostic.hint else "")
    return {
        "level": diagnostic.severity,
        "message": _serialize_message(text),
        "locations": [_serialize_location(diagnostic.where)],
    }


def _serialize_message(text: str) -> dict[str, str]:
    # SARIF reads brackets as links and braces as placeholders, even in plain text.
    return {"text": re.sub(r"[\[\]\\]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}


def _serialize_location(location: Location) -> dict[str, Any]:
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": _format_uri(location.file)},
            "region": {"startLine": location.line, "startColumn": location.column},
        }
    }


def _format_uri(file: Path) -> str:
    path = Path(format_path(file))
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
