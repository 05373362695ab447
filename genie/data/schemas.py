"""Schema files: JSON or YAML that maps each field's name to its type or its keys."""

import json
import os
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from genie.data.readers.json import MAX_DEPTH, TOO_DEEP, parse_json, unique_keys
from genie.documents.reading import read_document
from genie.errors import DataError, SchemaError
from genie.schema import Field, FieldsLike, as_fields

MAX_SCHEMA_CHARACTERS = 200_000
MAX_SCHEMA_ITEMS = 100_000
_SWITCHES = ("many", "unique", "required")
_EXAMPLE = 'Map each name to its type or its keys, as in {"total": "amount"}.'


def read_schema(schema: os.PathLike[str] | FieldsLike) -> tuple[Field, ...]:
    """Fields from a file (a str is a path), or from anything that `as_fields` takes."""
    return _read(schema)[0]


def read_checks(schema: os.PathLike[str] | FieldsLike) -> tuple[str, ...]:
    """A schema's checks as written. The extractor parses them, once it knows all the fields."""
    return _read(schema)[1]


def _read(schema: os.PathLike[str] | FieldsLike) -> tuple[tuple[Field, ...], tuple[str, ...]]:
    if not isinstance(schema, str | os.PathLike):
        return _fields_and_checks(schema)
    path = Path(schema)
    text = read_document(path).text
    try:
        if len(text) > MAX_SCHEMA_CHARACTERS:
            raise SchemaError(f"past the limit of {MAX_SCHEMA_CHARACTERS:,} characters. Split it.")
        content = _parse_json(text) if path.suffix.lower() == ".json" else _parse_yaml(text)
        if not content or not isinstance(content, dict | list):
            raise SchemaError(f"no fields. {_EXAMPLE}")
        return _fields_and_checks(content)
    except (DataError, SchemaError) as error:
        raise SchemaError(f"{path}: {error}") from None


def _fields_and_checks(content: Any) -> tuple[tuple[Field, ...], tuple[str, ...]]:
    """No field is described by a list, so a list under "checks" is never a field of that name."""
    checks = content.get("checks") if isinstance(content, Mapping) else None
    if isinstance(checks, str) and set(checks) & set("=<>"):
        checks = [checks]  # nor is a comparison a type
    if not isinstance(checks, list | tuple):
        return as_fields(content), ()
    if not all(isinstance(check, str) for check in checks):
        raise SchemaError('each check is a string, such as "net + tax = total".')
    fields: Any = {name: keys for name, keys in content.items() if name != "checks"}
    if list(fields) == ["fields"] and isinstance(fields["fields"], Mapping | list):
        fields = fields["fields"]
    return as_fields(fields), tuple(checks)


def _parse_json(text: str) -> Any:
    try:
        return parse_json(text)
    except json.JSONDecodeError as error:
        raise SchemaError(
            f"line {error.lineno} is not valid JSON ({error.msg}). {_EXAMPLE}"
        ) from None


def _parse_yaml(text: str) -> Any:
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except RecursionError:
        raise SchemaError(TOO_DEEP) from None
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        where = f"line {mark.line + 1}" if mark else "the file"
        reason = problem or "a control character"
        raise SchemaError(f"{where} is not valid YAML ({reason}). {_EXAMPLE}") from None
    return root and _as_written(root, "", 0, count())


def _as_written(node: yaml.Node, key: str, depth: int, items: Iterator[int]) -> Any:
    """A node's value with scalars left as text, since YAML would turn the choice `no` into False.

    items: counts the nodes, which aliases can multiply far past the size of the file.
    """
    if depth > MAX_DEPTH:
        raise SchemaError(TOO_DEEP)
    if next(items) > MAX_SCHEMA_ITEMS:
        raise SchemaError(f"past the limit of {MAX_SCHEMA_ITEMS:,} items. Split it.")
    if isinstance(node, yaml.SequenceNode):
        return [_as_written(item, "", depth + 1, items) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        if not all(isinstance(name, yaml.ScalarNode) for name, _ in node.value):
            raise SchemaError(f"a name must be text. {_EXAMPLE}")
        return unique_keys(
            [(k.value, _as_written(v, k.value, depth + 1, items)) for k, v in node.value]
        )
    if key and node.tag.endswith(":null"):
        return None
    if key in _SWITCHES:
        return yaml.SafeLoader.bool_values.get(node.value.lower(), node.value)
    return node.value
