"""Parsing, queries and node accessors for any tree-sitter grammar."""

from collections.abc import Iterator, Sequence

from tree_sitter import Language, Node, Parser, Query, QueryCursor, Range


class Grammar:
    def __init__(self, language: object) -> None:
        """`language` is the result of a grammar package's `language()`."""
        self._language = Language(language)
        self._queries: dict[str, Query] = {}

    def parse_source(self, data: bytes) -> Node:
        return Parser(self._language).parse(data).root_node

    def parse_spans(self, data: bytes, spans: Sequence[tuple[int, int]]) -> Node:
        """Parse the concatenation of `spans`. Byte offsets refer to `data`; points are invalid."""
        ranges = [Range((0, start), (0, end), start, end) for start, end in spans]
        return Parser(self._language, included_ranges=ranges).parse(data).root_node

    def query_nodes(self, root: Node, pattern: str) -> list[Node]:
        """Return the nodes under `root` that `pattern` captures as `@node`, in source order."""
        if pattern not in self._queries:
            self._queries[pattern] = Query(self._language, pattern)
        nodes = QueryCursor(self._queries[pattern]).captures(root).get("node", [])
        return sorted(nodes, key=lambda node: node.start_byte)

    def find_nodes(self, root: Node, *node_types: str) -> list[Node]:
        return self.query_nodes(root, f"[{' '.join(f'({name})' for name in node_types)}] @node")


def get_text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def get_field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def get_children(node: Node | None) -> list[Node]:
    """Return the named children of `node`, except comments."""
    children = node.named_children if node else ()
    return [child for child in children if not child.type.endswith("comment")]


def iter_ancestors(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def find_ancestor(node: Node, *node_types: str) -> Node | None:
    return next((parent for parent in iter_ancestors(node) if parent.type in node_types), None)


def contains_node(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte < outer.end_byte


def format_tokens(*nodes: Node) -> str:
    """Normalize code for comparison: drop comments and join the tokens with single spaces."""
    tokens, stack = [], list(reversed(nodes))
    while stack:
        node = stack.pop()
        if node.type.endswith("comment"):
            continue
        if node.child_count and not node.type.endswith(("string_literal", "string")):
            stack += reversed(node.children)
        else:
            tokens.append(get_text(node))
    return " ".join(tokens)
