"""Loads schema files, validates their structure and resolves them to the IR."""

from generator.schema.loader import Definition, Schema, load_schema

__all__ = ["Definition", "Schema", "load_schema"]
