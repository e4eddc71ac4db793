"""Finds the namespace and the classes that enclose a region of a C or C++ file."""

import re
from bisect import bisect_right
from dataclasses import replace
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from generator.backends.c.host_includes import list_includes
from generator.diagnostics import make_error
from generator.ir import Output

_TOKEN = re.compile(r"(?m)^[ \t]*+#[ \t]*+(\w*+)(?:\\\n|.)*+|[{};]")
_NAMESPACE = re.compile(r"(\binline\s+)?\bnamespace\b([\w\s:]*)$")
_ATTRIBUTE = re.compile(
    r"\[\[.*?\]\]|\w+\s*\((?:[^()]|\([^()]*\))*\)(?=\s*\w)|\bfinal\b", re.DOTALL
)
_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>")
# Export macros may precede the name, and base classes follow it.
_CLASS = re.compile(
    r"(?<!enum )\b(?:class|struct|union)\b(?: \w+)*? ?((?:\w+::)*\w*) ?(?::(?!:).*)?$"
)
_LIST = re.compile(r"=$|\benum\b[\w\s:]*+$")
# A call in upper case may be a macro that opens a namespace.
_FUNCTION = re.compile(r"[a-z]\w{0,80}+\s*+\([^()]*+\)(?:\s++(?:const|noexcept|override))*+$")


class _Scope(NamedTuple):
    # namespace, class, list, function, or block for any other braces.
    kind: str
    names: tuple[str, ...] = ()


# Each scope links to its parent, so that a conditional can restore the stack in constant time.
type _Stack = tuple[_Scope, _Stack] | None


def locate_region(output: Output) -> Output:
    site = output.site
    assert site is not None
    scopes = _find_open_scopes(site.code, site.offset)
    kind = scopes[-1].kind if scopes else ""
    problem = (
        "in an enum or an initializer" if kind == "list"
        else "in a function, and defines functions" if kind == "function" and output.functions
        else "in a C struct" if kind == "class" and output.language == "c"
        else ""
    )  # fmt: skip
    if problem:
        message = f"region `{output.region}` is {problem}"
        raise make_error(site.location, "marker", message, "move it out of the enclosing braces")
    scopes = scopes if output.language == "cpp" else []
    preceding_includes = list_includes(site.text, site.code, site.offset)
    namespace = tuple(*scope.names for scope in scopes if scope.kind == "namespace")
    is_member = bool(scopes) and scopes[-1].kind == "class"
    classes = tuple(*scope.names for scope in scopes if is_member and scope.kind == "class")
    is_namespace_scope = all(scope.kind == "namespace" for scope in scopes)
    return replace(
        output,
        # A macro may open a namespace, so the schema can name it.
        namespace=output.namespace or namespace,
        includes=tuple(dict.fromkeys((*preceding_includes, *output.includes))),
        site=site._replace(classes=classes, is_namespace_scope=is_namespace_scope),
    )


def _find_open_scopes(code: str, offset: int) -> list[_Scope]:
    stacks, scopes = _scan_scopes(code), []
    stack = stacks[bisect_right(stacks, offset, key=itemgetter(0)) - 1][1]
    while stack:
        scope, stack = stack
        scopes.append(scope)
    return scopes[::-1]


@lru_cache(maxsize=1)
def _scan_scopes(code: str) -> list[tuple[int, _Stack]]:
    """Return the open scopes after each token. All regions of a file share the result."""
    stacks: list[tuple[int, _Stack]] = [(0, None)]
    stack: _Stack = None
    conditionals: list[_Stack] = []
    head, offset = "", 0
    for token in _TOKEN.finditer(code):
        head, offset = f"{head} {code[offset : token.start()].strip()}".rstrip(), token.end()
        if token[1] is None:
            if token[0] == "{":
                stack = (_classify_scope(head), stack)
            elif token[0] == "}" and stack:
                stack = stack[1]
            head = ""
        elif token[1].startswith("if"):
            conditionals.append(stack)
        elif token[1].startswith("el") and conditionals:
            stack = conditionals[-1]
        elif token[1] == "endif" and conditionals:
            conditionals.pop()
        stacks.append((offset, stack))
    return stacks


def _classify_scope(head: str) -> _Scope:
    """`head` is the code between the previous statement and an opening brace."""
    if match := _NAMESPACE.search(head):
        return _Scope("namespace", () if match[1] else tuple(re.findall(r"\w+", match[2])))
    count = 1
    while count:
        head, count = _TEMPLATE_ARGUMENTS.subn(" ", head)
    if match := _CLASS.search(" ".join(_ATTRIBUTE.sub(" ", head).split())):
        return _Scope("class", tuple(match[1].split("::")))
    if _LIST.search(head):
        return _Scope("list")
    return _Scope("function" if _FUNCTION.search(head) else "block")
