"""Builds the schema's `outputs`: regions in the sources, or a file of functions for each one."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from generator.backends.registry import BACKENDS
from generator.backends.row_lists import get_default_brackets
from generator.commands.adopt.candidates import (
    Candidate,
    Conversion,
    PreservedFunctions,
    TypedColumn,
    iter_conversions,
)
from generator.commands.adopt.name_patterns import UniqueNames
from generator.commands.adopt.schema_enums import ImportedEnum, SchemaEnum
from generator.commands.adopt.yaml_writer import (
    BlockMapping,
    CommentedValue,
    Quoted,
    Unquoted,
    drop_empty_values,
)
from generator.ir import RESULT_COLUMN, Function, MissPolicy, Symbol, Value

type _Group = list[tuple[Candidate, Conversion, PreservedFunctions]]


def build_region_outputs(
    candidates: Sequence[Candidate], directory: Path
) -> dict[str, BlockMapping]:
    outputs: dict[str, BlockMapping] = {}
    for candidate, conversion in iter_conversions(candidates, "region"):
        file = candidate.file
        path = file.path.relative_to(directory).as_posix()
        if path not in outputs:
            is_implied = any(file.path.suffix in item.extensions for item in BACKENDS.values())
            outputs[path] = BlockMapping({} if is_implied else {"language": file.language})
            outputs[path]["regions"] = BlockMapping()
        entry = BlockMapping(rows=_build_rows(candidate, conversion))
        outputs[path]["regions"][candidate.name] = CommentedValue(entry, origin=candidate)
    return outputs


def _build_rows(candidate: Candidate, conversion: Conversion) -> dict[str, Any]:
    assert conversion.layout
    style, record = conversion.layout.style, conversion.layout.record
    brackets = get_default_brackets(candidate.file.language)
    patterns = {
        column.name: str(column.pattern)
        for column in (conversion.key, *conversion.columns)
        if any(column.pattern) and not (column.is_list and column.pattern == brackets)
    }
    if record and record != brackets:
        patterns[RESULT_COLUMN] = str(record)
    return drop_empty_values(
        {
            "lookup": candidate.name,
            "form": style.form,
            "subject": style.subject,
            "compare": style.comparison != "==" and style.comparison,
            "assign": list(style.targets),
            "status": style.status,
            "indent": "tab" if style.indent == "\t" else len(style.indent) or None,
            "cells": patterns,
        }
    )


def build_function_outputs(candidates: Sequence[Candidate]) -> dict[str, CommentedValue]:
    outputs, stems = {}, UniqueNames()
    groups = _group_by_output(candidates)
    root = os.path.commonpath([group[0][0].file.path.parent for group in groups] or [Path()])
    for group in groups:
        candidate, _, first = group[0]
        path = candidate.file.path.relative_to(root).with_suffix("").as_posix()
        stem = stems.add_name(re.sub(r"[^\w./-]", "_", path) + "_tables")
        options = dict(first.options)
        for key in options.keys() & {"includes", "imports"}:
            options[key] = [
                *dict.fromkeys(name for *_, item in group for name in item.options[key])
            ]
        if "standard" in options:
            options["standard"] = max(item.options["standard"] for *_, item in group)
        if options.pop("is_self_contained", False) and _get_linkage(first) == "extern":
            options["source"] = stem + (".cc" if options["language"] == "cpp" else ".c")
        elif _get_linkage(first) == "static" and options["language"] == "cpp":
            # Functions of one name in several files would otherwise be one inline function.
            options["linkage"] = "static"
        functions = BlockMapping(
            (
                function.name,
                CommentedValue(
                    _build_function(function, owner, conversion),
                    [item.message for item in preserved.diagnostics if not function.overrides],
                    origin=owner,
                ),
            )
            for owner, conversion, preserved in group
            for function in preserved.functions
        )
        entry = BlockMapping(drop_empty_values(options), functions=functions)
        outputs[stem + (".py" if candidate.file.is_python else ".h")] = CommentedValue(
            entry, origin=candidate
        )
    return outputs


def _get_linkage(preserved: PreservedFunctions) -> str | None:
    linkages = {function.linkage for function in preserved.functions}
    return "extern" if "extern" in linkages else preserved.functions[0].linkage


def _group_by_output(candidates: Sequence[Candidate]) -> list[_Group]:
    groups_by_options: dict[object, list[tuple[set[str], _Group]]] = {}
    for candidate, conversion in iter_conversions(candidates, "function"):
        preserved = conversion.preserved
        assert preserved
        keys = ("namespace", "class", "is_self_contained")
        options = (
            candidate.file,
            _get_linkage(preserved),
            *(repr(preserved.options.get(key)) for key in keys),
        )
        groups = groups_by_options.setdefault(options, [])
        # Function names are unique within an output, so overloads need separate files.
        names = {function.name for function in preserved.functions}
        group = next((item for item in groups if item[0].isdisjoint(names)), None)
        if group is None:
            groups.append(group := (set(), []))
        group[0].update(names)
        group[1].append((candidate, conversion, preserved))
    return [group for groups in groups_by_options.values() for _, group in groups]


def _build_function(
    function: Function, candidate: Candidate, conversion: Conversion
) -> dict[str, Any]:
    is_python, result = candidate.file.is_python, next(iter(conversion.columns), None)
    entry: dict[str, Any] = {
        function.kind: function.overrides.name if function.overrides else candidate.name
    }
    match function.params:
        case [(name, type_name)] if not type_name or (
            not is_python and _is_default_type(type_name, conversion.key)
        ):
            entry["params"] = [name]
        case _:
            entry["params"] = dict(function.params)
    if function.status:
        entry |= {"type": function.type, "status": function.status._asdict()}
    elif (
        function.type
        and function.type != "bool"
        and (is_python or not _is_default_type(function.type, result))
    ):
        entry["type"] = function.type
    miss = function.miss
    if result and isinstance(result.type, SchemaEnum) and type(miss.value) is int:
        entry["returns"] = "value"
    key_name, separator = function.params[0].name, "." if is_python else "::"
    entry |= drop_empty_values(
        {"miss": result and _build_miss(miss, result, key_name, separator), "doc": function.doc}
    )
    return entry


def _is_default_type(type_name: str, column: TypedColumn | None) -> bool:
    """Whether generated code uses `type_name` even if the schema omits it."""
    enum = column.type if column else None
    if not isinstance(enum, SchemaEnum) or "c" not in enum.styles:
        return False
    is_idl = isinstance(enum, ImportedEnum) and enum.source.is_idl
    declared = (
        enum.source.scanned.name.replace(".", "::")
        if isinstance(enum, ImportedEnum) and is_idl
        else enum.styles["c"].name
    )
    # The qualified name is also valid where the hand-written code relies on `using`.
    qualified_name, suffix = (
        re.sub(r"^(const )?(enum )?", "::", name) for name in (declared or "", type_name)
    )
    return declared != "int" and qualified_name.endswith(suffix)


def _build_miss(miss: MissPolicy, result: TypedColumn, key_name: str, separator: str) -> object:
    def format_argument(value: Value) -> object:
        if isinstance(value, Symbol):
            name = separator.join((*value.scope, value.name))
            return name if name.startswith(":") else Unquoted(name)
        return Quoted(value) if isinstance(value, str) else Unquoted(str(value))

    entry = drop_empty_values({"throw": miss.exception, "call": miss.call})
    if miss.message is not None:
        entry["message"] = Quoted(miss.message)
    if miss.args not in (None, (Symbol(key_name),)) or (
        miss.args and miss.exception and separator == "::"
    ):
        entry["args"] = [*map(format_argument, miss.args or ())]
    if (value := miss.value) is not None:
        constant = {"constant": format_argument(value)} if isinstance(value, Symbol) else value
        entry["return"] = result.find_member_name(value) or constant
    return entry or (None if miss.action == "report" else miss.action)
