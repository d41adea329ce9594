"""JSON Schema, for tools' arguments and extracted data. Heavy: import it on first use."""

from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from groundling.text import clip


def schema_problem(schema: dict[str, Any]) -> str | None:
    """Why this is not a JSON Schema, if it is not."""
    if not isinstance(schema.get("$schema", ""), str):
        return "$schema: should be text"
    try:
        validator_for(schema, Draft202012Validator).check_schema(schema)
    except SchemaError as error:
        return _worded(error)
    return None


def value_problem(value: Any, schema: dict[str, Any]) -> str | None:
    """Why the value does not fit the schema, if it does not."""
    kind = validator_for(schema, Draft202012Validator)
    # An empty registry, because by default a `$ref` to an address would be fetched.
    validator = kind(schema, registry=Registry(), format_checker=kind.FORMAT_CHECKER)
    try:
        error = best_match(validator.iter_errors(value))
    except Unresolvable as unresolved:
        return f"the schema refers to '{unresolved.ref}', which it does not hold"
    except RecursionError:
        return "the schema is broken: it refers to itself without end, or deeper than can be followed"
    return _worded(error) if error else None


def _worded(error: Any) -> str:
    place = ".".join(map(str, error.absolute_path))
    return clip(f"{place}: {error.message}" if place else error.message, 300)
