"""Finds the declaration of an enum that an output uses but does not define."""

from generator.backends.c import references
from generator.backends.c.references import EnumReference
from generator.backends.c.types import CType
from generator.backends.lowering import Target
from generator.diagnostics import Location, format_list, make_error
from generator.ir import Enum, EnumBinding


def find_reference(target: Target[CType], enum: Enum, location: Location) -> EnumReference:
    output = target.output
    definers = references.find_defining_outputs(enum, output, target.model)
    for definer in definers:
        if definer.path == output.path or references.is_included(definer, output, output.includes):
            return references.make_generated_reference(enum, definer, output)
    if "c" in enum.bindings:
        bindings = _select_bindings(target, enum, location)
        reference = references.make_imported_reference(enum, bindings, output, target.model)
    elif len(definers) == 1:
        return references.make_generated_reference(enum, definers[0], output)
    elif definers:
        paths = format_list(definer.path for definer in definers)
        message = f"enum `{enum}` is defined in several outputs: {paths}"
        raise make_error(location, "undefined", message, "add one of them to `includes`")
    elif (
        output.includes or output.site
        if "c" in enum.styles
        else enum.has_ids and (output.site or references.has_user_includes(output, target.model))
    ):
        reference = references.make_included_reference(enum, output)
    else:
        hint = "add it to `define`, or add its header to `includes` and describe it in `c:`"
        raise target.make_undefined_error(enum, location, hint)
    if output.language != "cpp" and any("::" in name for name in reference.members.values()):
        message = f"enum `{enum}` is declared in C++, but {output.path} is C"
        raise make_error(location, "undefined", message, "add it to `define`")
    return reference


def _select_bindings(target: Target[CType], enum: Enum, location: Location) -> list[EnumBinding]:
    """Return the bindings of an imported enum that are valid in the output's language."""
    language, label = ("cpp", "C++") if target.output.language == "cpp" else ("c", "C")
    bindings = enum.bindings["c"]
    # A region may be in the class, in a friend, or define one of its methods.
    if not (bindings[0].is_accessible or target.output.site):
        message = f"enum `{enum}` is private or protected in `{bindings[0].module}`"
        raise make_error(location, "undefined", message, "make it public, or add it to `define`")
    matches = [binding for binding in bindings if binding.language in ("", language)]
    # The output's own `includes` may declare the enum in its language.
    if not (
        matches or target.output.site or references.has_user_includes(target.output, target.model)
    ):
        message = f"`{bindings[0].module}` does not declare the same enum `{enum}` in {label}"
        hint = f"add it to `define`, or set `language: {language}` on its import"
        raise make_error(location, "undefined", message, hint)
    return matches or list(bindings)
