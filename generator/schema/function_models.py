"""The keys of an entry in `functions` or `tables`."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Discriminator, Tag

from generator.ir import Comparison, Layout, Linkage, ResultForm, RowForm
from generator.schema.fields import (
    CellPatternText,
    ExplicitText,
    Identifier,
    Integer,
    QualifiedName,
    StatusCode,
    Text,
    TypeName,
    Variable,
    parse_integer,
)
from generator.schema.shorthands import (
    accept_name_list,
)
from generator.schema.spec import Spec, define_key


class ConstantSpec(Spec):
    constant: QualifiedName = define_key(
        "A name in the target language, such as nullptr or kInvalid.", ...
    )


# Selects one member of a union, so that an invalid value produces one error, not one per member.
_SCALAR_OR_MAPPING = Discriminator(
    lambda value: "<scalar>" if isinstance(value, str) else "<mapping>"
)
_MissResult = Annotated[
    Annotated[Text, Tag("<str>")]
    | Annotated[tuple[Text, ...], Tag("<list>")]
    | Annotated[ConstantSpec, Tag("<dict>")],
    Discriminator(
        lambda value: next(f"<{t.__name__}>" for t in (str, list, dict) if isinstance(value, t))
    ),
]


class MissSpec(Spec):
    return_: _MissResult | None = define_key("The result for a miss.", alias="return")
    call: QualifiedName | None = define_key(
        "A function to call with the key. Without `return`, it returns the result."
    )
    args: tuple[Text, ...] | None = define_key(
        "The arguments of `call` or `throw`, if not the key: names, integers and quoted strings."
    )
    throw: QualifiedName | None = define_key("The type of the exception to throw.")
    message: ExplicitText | None = define_key("The text of the exception to throw.")

    @property
    def is_throw(self) -> bool:
        return self.throw is not None or self.message is not None


class StatusSpec(Spec):
    ok: StatusCode = define_key("The constant to return on a hit.", ...)
    miss: StatusCode = define_key("The constant to return on a miss.", ...)


_Miss = Annotated[
    Annotated[Literal["abort", "throw"], Tag("<scalar>")] | Annotated[MissSpec, Tag("<mapping>")],
    _SCALAR_OR_MAPPING,
]
_ParameterType = Annotated[TypeName | None, BeforeValidator(lambda value: value or None)]


_TypedNames = Annotated[
    dict[Identifier, _ParameterType], accept_name_list(dict[str, _ParameterType] | list[str])
]


class FunctionSpec(Spec):
    lookup: str | None = define_key("A mapping or mapping.column: returns the result for a key.")
    contains: str | None = define_key("A mapping: returns whether a key has an entry.")
    name: str | None = define_key("An enum: returns a member's text.")
    parse: str | None = define_key("An enum: returns the member with a given text.")
    valid: str | None = define_key("An enum: returns whether an integer is a member's id.")
    count: str | None = define_key("An enum: returns the number of members.")
    register_: str | None = define_key(
        "Another function of this output: adds entries to it at run time.", alias="register"
    )
    doc: Text = define_key("A comment for the generated code.", "")
    miss: _Miss | None = define_key("The policy for a key without an entry.")
    exact: bool = define_key("Treat lossy rows as misses.", False)
    pairs: dict[str, Text] = define_key(
        "For `parse`: the member to return for each shared text.", {}
    )
    params: _TypedNames = define_key("The parameters in order: a list of names, or name: type.", {})
    columns: _TypedNames = define_key(
        "The columns in order, which may include `key`: a list of names, or name: type.", {}
    )
    linkage: Linkage | None = define_key("In C and C++: extern defines what your header declares.")
    returns: ResultForm = define_key("Return the result member, its value or its text.", "member")
    type: TypeName | None = define_key("The result type; with `status`, the status type.")
    status: StatusSpec | None = define_key(
        "Return a status, and the result through an output parameter."
    )
    layout: Layout | None = define_key(
        "auto is the fastest, compact the smallest, switch the most readable."
    )
    capacity: Integer = define_key("For `register` in C: the maximum number of entries.", 64)


def _parse_indent(value: object) -> object:
    return value if value == "tab" else parse_integer(value)


class RowsSpec(Spec):
    lookup: str = define_key("The mapping whose rows to write.", ...)
    form: RowForm = define_key("The hand-written construct that encloses the region.", ...)
    cells: dict[Identifier, CellPatternText] = define_key(
        "The names and brackets around `key`, `to` or a column, such as ns::Type::*.", {}
    )
    assign: tuple[Variable, ...] = define_key(
        "For a branch: the variable that receives each column, in place of a return.", ()
    )
    status: StatusCode | None = define_key("The constant that a branch returns after `assign`.")
    subject: Variable | None = define_key("For an if-chain: the variable that it compares.")
    compare: Comparison = define_key("For an if-chain: how it compares `subject`.", "==")
    indent: Annotated[Literal[0, 2, 3, 4, 8, "tab"], BeforeValidator(_parse_indent)] = define_key(
        "For a branch: puts each statement on its own line, indented by spaces or a tab.", 0
    )
