"""Finds the enum declarations in a parsed header, with their names, values and C bindings."""

from collections.abc import Iterator
from functools import cached_property

from clang.cindex import (
    AccessSpecifier,
    AvailabilityKind,
    Cursor,
    CursorKind,
    PrintingPolicy,
    PrintingPolicyProperty,
    TypeKind,
)

from generator.diagnostics import make_error
from generator.frontends.clang.parsing import ParsedHeader, is_in_user_file
from generator.frontends.constants import infer_int_type
from generator.frontends.validation import MAX_DEPTH, make_depth_error
from generator.ir import DeclaredEnum, DeclaredMember, EnumBinding, IntType

# Templates are omitted, since their values may depend on the template arguments.
_RECORD_KINDS = {CursorKind.STRUCT_DECL, CursorKind.CLASS_DECL, CursorKind.UNION_DECL}
_SCOPE_KINDS = {CursorKind.NAMESPACE, CursorKind.LINKAGE_SPEC, *_RECORD_KINDS}
_TYPEDEF_KINDS = {CursorKind.TYPEDEF_DECL, CursorKind.TYPE_ALIAS_DECL}
_VISITED_KINDS = {CursorKind.ENUM_DECL, *_SCOPE_KINDS, *_TYPEDEF_KINDS}
# Implicit conversions and parentheses.
_TRANSPARENT_KINDS = {CursorKind.UNEXPOSED_EXPR, CursorKind.PAREN_EXPR}
_UNSIGNED_KINDS = {
    TypeKind.BOOL,
    TypeKind.CHAR_U,
    TypeKind.UCHAR,
    TypeKind.CHAR16,
    TypeKind.CHAR32,
    TypeKind.USHORT,
    TypeKind.UINT,
    TypeKind.ULONG,
    TypeKind.ULONGLONG,
}


def get_enumerators(enum: Cursor) -> list[tuple[Cursor, int]] | None:
    """Return the enumerators and their values, or None if `enum` is wider than 64 bits."""
    int_type = _get_underlying_type(enum)
    if int_type.bits > 64:
        return None
    # The Python bindings sign-extend bool, and typedefs of unsigned types.
    is_bool = enum.enum_type.get_canonical().kind == TypeKind.BOOL
    mask = 1 if is_bool else -1 if int_type.signed else int_type.max_value
    return [
        (child, child.enum_value & mask)
        for child in enum.get_children()
        if child.kind == CursorKind.ENUM_CONSTANT_DECL
    ]


def _find_aliased_enumerator(enumerator: Cursor) -> str:
    """Return the enumerator of the same enum that is the entire initializer of `enumerator`."""
    expression = next(
        (item for item in enumerator.get_children() if item.kind.is_expression()), None
    )
    while expression is not None and expression.kind in _TRANSPARENT_KINDS:
        operands = list(expression.get_children())
        expression = operands[0] if len(operands) == 1 else None
    if expression is None or expression.kind != CursorKind.DECL_REF_EXPR:
        return ""
    referenced = expression.referenced
    return referenced.spelling if referenced.semantic_parent == enumerator.semantic_parent else ""


def _is_accessible(cursor: Cursor) -> bool:
    """Whether neither `cursor` nor an enclosing class is private or protected."""
    while cursor.kind != CursorKind.TRANSLATION_UNIT:
        if cursor.access_specifier in (AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED):
            return False
        cursor = cursor.semantic_parent
    return True


def _get_underlying_type(enum: Cursor) -> IntType:
    canonical = enum.enum_type.get_canonical()
    return IntType(8 * canonical.get_size(), canonical.kind not in _UNSIGNED_KINDS)


class EnumDeclaration:
    def __init__(self, header: ParsedHeader, cursor: Cursor) -> None:
        self._header, self._cursor = header, cursor
        self.location = header.convert_location(cursor.location)
        self.typedefs: list[Cursor] = []

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The dot-qualified names of the defining typedef, the tag and the other typedefs."""
        tag = None if self._cursor.is_anonymous() else self._cursor
        cursors = filter(None, [self._defining_typedef, tag, *self.typedefs])
        names = (".".join([*self._get_scope(cursor), cursor.spelling]) for cursor in cursors)
        return tuple(dict.fromkeys(names))

    @cached_property
    def _defining_typedef(self) -> Cursor | None:
        """The first typedef, if it contains the definition or has the name of the tag."""
        for typedef in self.typedefs[:1]:
            if typedef.spelling == self._cursor.spelling or self._cursor.location in typedef.extent:
                return typedef
        return None

    @cached_property
    def _members(self) -> list[DeclaredMember]:
        enumerators = get_enumerators(self._cursor)
        if not enumerators:
            problem = "is wider than 64 bits" if enumerators is None else "has no members"
            raise make_error(self.location, "import", f"the enum {problem}", "import another enum")
        return [
            DeclaredMember(
                cursor.spelling,
                value,
                self._header.convert_location(cursor.location),
                deprecated=cursor.availability == AvailabilityKind.DEPRECATED,
                alias_of=_find_aliased_enumerator(cursor),
            )
            for cursor, value in enumerators
        ]

    def get_member_names(self) -> list[str]:
        return [child.spelling for child in self._cursor.get_children()]

    def build_enum(self) -> DeclaredEnum:
        header, cursor = self._header, self._cursor
        if error := header.find_error_in(cursor):
            raise error
        members = header.attach_docs(self._members, self.location)
        # The compiler's choice of an underlying type differs between targets, so it is not used.
        has_fixed_type = cursor.is_scoped_enum() or self._has_enum_base()
        return DeclaredEnum(
            self.location,
            _get_underlying_type(cursor) if has_fixed_type else infer_int_type(members),
            members,
            header.input_files,
            header.get_comments(self.location.file).get_leading_doc(cursor.extent.start.line),
            any(child.kind == CursorKind.FLAG_ENUM for child in cursor.get_children()),
            {"c": (self._build_binding(),)},
        )

    def _has_enum_base(self) -> bool:
        policy = PrintingPolicy.create(self._cursor)
        policy.set_property(PrintingPolicyProperty.TerseOutput, 1)
        policy.set_property(PrintingPolicyProperty.PolishForDeclaration, 1)
        return " : " in self._cursor.pretty_printed(policy).partition("{")[0]

    def _build_binding(self) -> EnumBinding:
        scope, is_scoped = self._get_scope(self._cursor), self._cursor.is_scoped_enum()
        type_name = self.names[0].replace(".", "::") if self.names else ""
        if type_name and not (
            scope or is_scoped or self._defining_typedef or self._header.has_cpp_extension
        ):
            type_name = f"enum {type_name}"
        prefix = "".join(f"{part}::" for part in ([type_name] if is_scoped else scope))
        members = {member.declared_name: prefix + member.declared_name for member in self._members}
        style = "scoped" if is_scoped else "plain"
        return EnumBinding(
            style,
            type_name,
            members,
            self._header.options.file.name,
            is_accessible=_is_accessible(self._cursor),
        )

    def _get_scope(self, cursor: Cursor) -> list[str]:
        """Return the namespaces and classes that qualify `cursor`, outermost first."""
        header = self._header
        scope: list[str] = []
        while (
            header.config.language == "cpp"
            and (cursor := cursor.semantic_parent).kind in _SCOPE_KINDS
        ):
            is_inline = header.has_prefix_at(
                header.convert_location(cursor.extent.start), "inline "
            )
            if cursor.spelling and not cursor.is_anonymous() and not is_inline:
                scope.insert(0, cursor.spelling)
        return scope


def find_enum_declarations(header: ParsedHeader) -> list[EnumDeclaration]:
    enums: dict[Cursor, EnumDeclaration] = {}
    typedefs = []
    for cursor in _iter_declarations(header, header.unit.cursor, depth=0):
        if cursor.kind in _TYPEDEF_KINDS:
            typedefs.append(cursor)
        elif cursor.is_definition():
            enums[cursor] = EnumDeclaration(header, cursor)
    for typedef in typedefs:
        canonical = typedef.underlying_typedef_type.get_canonical()
        if canonical.kind == TypeKind.ENUM and (enum := enums.get(canonical.get_declaration())):
            enum.typedefs.append(typedef)
    return list(enums.values())


def _iter_declarations(header: ParsedHeader, scope: Cursor, depth: int) -> Iterator[Cursor]:
    """Yield the enums and typedefs in `scope` and in its nested scopes."""
    if depth > MAX_DEPTH:
        raise make_depth_error(header.convert_location(scope.location), "namespaces and classes")
    for cursor in scope.get_children():
        kind = cursor.kind
        if kind not in _VISITED_KINDS or not is_in_user_file(cursor):
            continue
        if kind not in _SCOPE_KINDS:
            yield cursor
        elif kind not in _RECORD_KINDS or cursor.type.get_num_template_arguments() < 0:
            yield from _iter_declarations(header, cursor, depth + 1)
