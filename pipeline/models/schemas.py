"""A reply's shape as the schema that is sent, and a reply's text as that shape."""

import json
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from pipeline.models.base import ModelError, Shape

Schema = dict[str, Any]

_KEPT = ("type", "description", "enum", "const")
_BOUNDS = ("maxItems", "maxLength")
# llama.cpp, and so Ollama, refuses a grammar that repeats anything this often.
_TOO_LARGE_A_BOUND = 2000


@lru_cache(maxsize=256)
def schema_of(shape: type[BaseModel], *, bounded: bool = False) -> Schema:
    """Closed objects with every field required, and no word that a model does not need.

    Bounds stop a small model from looping, but hosted providers reject them.
    """
    full = _full_schema(shape)
    written, shared = json.dumps(full), dict[str, Schema]()

    def terse(node: Schema) -> Schema:
        if ref := node.get("$ref"):
            # OpenAI allows nothing beside a reference.
            if len(node) > 1 or written.count(f'"{ref}"') == 1:
                return terse(_resolved(node, full))
            shared[ref.rpartition("/")[2]] = terse(_resolved(node, full))
            return node
        short = {word: node[word] for word in _KEPT if word in node}
        if bounded:
            short |= {w: node[w] for w in _BOUNDS if w in node and node[w] < _TOO_LARGE_A_BOUND}
        if options := _options(node):
            short["anyOf"] = [terse(_bounds_of(node, option) | option) for option in options]
            return {word: value for word, value in short.items() if word not in _BOUNDS}
        if "items" in node:
            short["items"] = terse(node["items"])
        if "properties" in node:
            fields = {name: terse(field) for name, field in node["properties"].items()}
            short |= {"properties": fields, "required": [*fields], "additionalProperties": False}
        return short

    return {"title": full["title"]} | terse(full) | ({"$defs": shared} if shared else {})


def parse_reply(text: str, shape: type[Shape]) -> Shape:
    """A list, a string or a nullable field that the model skipped counts as empty."""
    # Endpoints that ignore the schema tend to wrap the object in a code fence.
    bare = text.strip().removeprefix("```json").strip("`")
    full = _full_schema(shape)
    try:
        reply = json.loads(bare)
        # An object with none of the fields answers something else; it does not say "nothing".
        if isinstance(reply, dict) and reply.keys() & full["properties"].keys():
            return shape.model_validate_json(json.dumps(_filled(reply, full, full)))
    except (ValueError, RecursionError):
        pass
    raise ModelError("invalid")


@lru_cache(maxsize=256)
def _full_schema(shape: type[BaseModel]) -> Schema:
    return shape.model_json_schema()


def _resolved(node: Schema, full: Schema) -> Schema:
    if "$ref" not in node:
        return node
    target: Schema = full["$defs"][node["$ref"].rpartition("/")[2]]
    return target | {word: value for word, value in node.items() if word != "$ref"}


def _options(node: Schema) -> list[Schema]:
    return [*node.get("anyOf", ()), *node.get("oneOf", ())]


def _bounds_of(node: Schema, option: Schema) -> Schema:
    """The bound on a nullable field belongs to its list or string."""
    word = {"array": "maxItems", "string": "maxLength"}.get(option.get("type", ""))
    return {word: node[word]} if word in node and word else {}


def _filled(value: Any, node: Schema, full: Schema) -> Any:
    node = _resolved(node, full)
    options = [option for option in _options(node) if option.get("type") != "null"]
    if value is not None and len(options) == 1:
        return _filled(value, options[0], full)
    if isinstance(value, list) and "items" in node:
        return [_filled(item, node["items"], full) for item in value]
    if not isinstance(value, dict) or "properties" not in node:
        return value
    filled = dict(value)
    for name, field in node["properties"].items():
        if value.get(name) is not None:
            filled[name] = _filled(value[name], field, full)
        elif name in value or name in node.get("required", ()):
            # A field that has no empty form stays null, which fails unless it is nullable.
            filled[name] = {"array": [], "string": ""}.get(field.get("type"))
    return filled
