"""A game file's JSON Schema, with which a text editor completes and checks it."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from props.gamefile import registry
from props.gamefile.base import FORMAT
from props.gamefile.fields import ANY_CASE, ONE_OR_MORE


class _AsTyped(GenerateJsonSchema):
    """Describes what may be typed, which is more than the tidied value that the model keeps."""

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        tidied, function = super().function_before_schema(schema), schema["function"]["function"]
        if function is ONE_OR_MORE.func and "items" in tidied:
            return {"anyOf": [tidied, tidied["items"]]}
        if function is ANY_CASE.func:
            return {"anyOf": [tidied, {"type": "string"}]}
        if schema["schema"]["type"] in ("model", "model-fields"):
            return tidied
        return {"anyOf": [tidied, {}]}

    def function_plain_schema(self, schema: core_schema.PlainValidatorFunctionSchema) -> JsonSchemaValue:
        return {}

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        # TOML has no null.
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        described = self.generate_inner(schema["schema"])
        default = schema.get("default")
        return {**described, "default": default} if isinstance(default, str | int | float) else described


def file_schema(rules: str) -> dict[str, Any]:
    """Return the schema of one game's files. Raises InvalidInputError if no such game is installed."""
    schema: dict[str, Any] = registry.load(rules).model.model_json_schema(schema_generator=_AsTyped)
    schema["properties"] |= {"format": {"const": FORMAT}, "rules": {"const": rules}}
    return {"$schema": _AsTyped.schema_dialect, **schema, "title": f"A Pfahler game file: {rules}"}
