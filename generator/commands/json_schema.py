"""`opmap json-schema`: the JSON Schema with which editors validate a schema file."""

import json

from generator.schema.models import SchemaSpec


def format_json_schema() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    document = dialect | SchemaSpec.model_json_schema() | {"title": "opmap"}
    return json.dumps(document, indent=2) + "\n"
