"""Lowers the functions of one output."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from generator.backends.identifiers import LocalNames
from generator.backends.lowering.miss import MissStep, lower_miss
from generator.backends.lowering.parameters import LoweredParameter, ParameterBinder, ParameterKey
from generator.backends.lowering.query import Query, lower_query
from generator.backends.lowering.target import Convention, Target, TargetType
from generator.backends.lowering.types import check_key_range, choose_key_type, choose_result_type
from generator.diagnostics import make_error
from generator.ir import Function, IntType, StatusCodes, Symbol

_KEY_NAMES = frozendict(name="value", valid="value", parse="text")


@dataclass(frozen=True, eq=False)
class LoweredFunction[T]:
    function: Function
    query: Query
    name: str
    # In declaration order.
    parameters: Mapping[ParameterKey, LoweredParameter[T]]
    locals: LocalNames
    convention: Convention
    # For `register`, the type of the registered values.
    result_type: T
    # The element type of `dtypes`, if there is that parameter.
    dtype_type: T | None = None
    # Set with the "status" convention.
    status: StatusCodes | None = None
    miss: tuple[MissStep, ...] = ()

    @property
    def key(self) -> LoweredParameter[T]:
        return self.parameters["key"]

    @property
    def constant_miss(self) -> str | None:
        """The value that a miss returns in place of a result, if it has no other effect."""
        match self.miss:
            case [MissStep(kind="return", operand=value)] if not self.status:
                return value
        return None

    @property
    def unused_parameters(self) -> list[str]:
        """The parameters that no row reads or writes."""
        query = self.query
        is_used: dict[ParameterKey, bool] = {
            "dtypes": query.uses_dtypes,
            "dtype_count": query.uses_dtypes,
            "version": query.uses_version,
            "out": bool(query.entries),
        }
        arguments = self.function.miss.args or ()
        is_used |= {key: key in arguments for key in self.parameters if isinstance(key, Symbol)}
        return [name for key, (name, _) in self.parameters.items() if not is_used.get(key, True)]


class LoweredOutput[T](NamedTuple):
    """Both are in schema order, without the entries that have errors."""

    functions: dict[Function, LoweredFunction[T]]
    # A table is lowered as a function of its key alone.
    tables: list[LoweredFunction[T]]


def lower_output[T: TargetType](target: Target[T]) -> LoweredOutput[T]:
    functions, tables = target.output.functions, target.output.tables
    # Declared first, so that no parameter or local shadows a function.
    names = {
        function: target.scope.declare(
            target.get_function_name(function),
            f"{kind} `{function.name}`",
            function.location,
        )
        for kind, items in (("table", tables), ("function", functions))
        for function in items
    }
    lowered: dict[Function, LoweredFunction[T]] = {}
    # A `register` function takes its types from the function that it overrides.
    for function in sorted(names, key=lambda function: function.overrides is not None):
        if function.overrides is None or function.overrides in lowered:
            with target.diagnostics.collect_errors():
                builder = _FunctionBuilder(target, function, names[function])
                lowered[function] = (
                    builder.build_table() if function in tables else builder.build_function(lowered)
                )
    return LoweredOutput(
        {function: lowered[function] for function in functions if function in lowered},
        [lowered[table] for table in tables if table in lowered],
    )


class _FunctionBuilder[T: TargetType]:
    def __init__(self, target: Target[T], function: Function, name: str) -> None:
        self._target, self._function, self._name = target, function, name
        self._query = lower_query(function, target.has_binding, target.has_preprocessor)
        self._binder = ParameterBinder(target, function, self._query.referenced_names)

    def build_function(self, lowered: Mapping[Function, LoweredFunction[T]]) -> LoweredFunction[T]:
        target, function = self._target, self._function
        if function.overrides:
            return self._build_register(lowered[function.overrides])
        if function.kind == "count":
            return self._make_lowered(
                "direct", choose_result_type(target, self._query, function.type)
            )
        return self._build_lookup()

    def build_table(self) -> LoweredFunction[T]:
        target, function, query = self._target, self._function, self._query
        if query.is_overloaded:
            message = f"table `{function.name}` cannot represent rows with `when` or `since`"
            raise make_error(function.location, "signature", message, "move it to `functions`")
        declared_key, declared_value = target.split_table_type(function)
        if function.kind != "count":
            is_text = query.key_type == "string"
            key_type = (
                target.get_scalar_type("stored string")
                if is_text
                else choose_key_type(target, query, declared_key)
            )
            if declared_key:
                key_type = target.override_type(key_type, declared_key)
                check_key_range(query, key_type)
            self._binder.bind("key", key_type)
        return self._make_lowered(
            "none", choose_result_type(target, query, declared_value, is_stored=True)
        )

    def _build_register(self, overridden: LoweredFunction[T]) -> LoweredFunction[T]:
        if self._query.key_type == "string":
            self._bind_key()
        else:
            self._binder.bind("key", overridden.key.type.to_value_type())
        result_type = overridden.result_type.to_value_type()
        self._binder.bind("value", result_type)
        return self._make_lowered("none", result_type)

    def _build_lookup(self) -> LoweredFunction[T]:
        target, function, binder = self._target, self._function, self._binder
        binder.pass_through_leading(self._query.key_type)
        self._bind_key()
        dtype_type = self._bind_dtypes()
        if function.table.is_versioned:
            binder.bind("version", target.get_integer_type(IntType(64)))

        binder.pass_through_arguments()
        status, declared_type = function.status, function.type
        if status:
            # `type` names the status type here, and the `out` parameter gives the result type.
            output_type = binder.next_declared_type
            declared_type = output_type and target.get_output_value_type(output_type)
        result_type = choose_result_type(target, self._query, declared_type)
        convention = self._choose_convention(result_type)
        if convention == "status":
            if not status and (output_type := binder.next_declared_type):
                # The result is converted to the type that the caller receives.
                declared_type = target.get_output_value_type(output_type)
                result_type = choose_result_type(target, self._query, declared_type)
            binder.bind("out", target.get_output_type(result_type))
            format_bool = target.get_scalar_type("bool").format_literal
            status = status or StatusCodes(format_bool(True), format_bool(False))
        if buffer_type := target.get_buffer_type(function, result_type):
            binder.bind("buffer", buffer_type)
            binder.bind("size", target.get_scalar_type("size"))
        binder.pass_through_remaining()
        miss = lower_miss(target, self._query, result_type, convention, status, binder.identifiers)
        return self._make_lowered(convention, result_type, dtype_type, status, miss)

    def _bind_key(self) -> None:
        target, binder = self._target, self._binder
        name = _KEY_NAMES.get(self._function.kind, "key")
        if self._query.key_type == "string":
            binder.bind_sized("key", "length", target.get_scalar_type("string"), name)
        else:
            key_type = choose_key_type(target, self._query, binder.next_declared_type)
            check_key_range(self._query, binder.bind("key", key_type, name))

    def _bind_dtypes(self) -> T | None:
        target, function, binder = self._target, self._function, self._binder
        if function.table.overload_on is None:
            return None
        is_required = self._query.uses_dtypes or not binder.next_declared_type
        element = target.get_dtype_type(function.table.overload_on, function.location, is_required)
        binder.bind_sized("dtypes", "dtype_count", target.get_sequence_type(element))
        return element

    def _choose_convention(self, result_type: T) -> Convention:
        function = self._function
        if function.status:
            return "status"
        if function.is_predicate or function.miss.action != "report":
            return "direct"
        return self._target.get_default_convention(function, result_type)

    def _make_lowered(
        self,
        convention: Convention,
        result_type: T,
        dtype_type: T | None = None,
        status: StatusCodes | None = None,
        miss: tuple[MissStep, ...] = (),
    ) -> LoweredFunction[T]:
        self._binder.pass_through_remaining()
        return LoweredFunction(
            function=self._function,
            query=self._query,
            name=self._name,
            parameters=frozendict(self._binder.parameters),
            locals=LocalNames(self._target.scope, self._binder.reserved_names),
            convention=convention,
            result_type=result_type,
            dtype_type=dtype_type,
            status=status,
            miss=miss,
        )
