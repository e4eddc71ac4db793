"""Lowers functions to parameters, a result convention and miss steps, once for all languages."""

from generator.backends.lowering.functions import LoweredFunction, lower_output
from generator.backends.lowering.parameters import LoweredParameter
from generator.backends.lowering.query import FlagPart, Query
from generator.backends.lowering.target import Convention, ParameterRole, ScalarName, Target

__all__ = [
    "Convention",
    "FlagPart",
    "LoweredFunction",
    "LoweredParameter",
    "ParameterRole",
    "Query",
    "ScalarName",
    "Target",
    "lower_output",
]
