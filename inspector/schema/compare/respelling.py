"""Other spellings of a schema, for where jsonschema-rs cannot work with the one that was written."""

from copy import deepcopy

from inspector.model.values import Json
from inspector.schema.walk import DEFINITIONS, Schema, subschemas

_WHOLE = "the-whole-schema"
_UNEVALUATED = ("unevaluatedProperties", "unevaluatedItems")
_HARD_KEYWORDS = (*_UNEVALUATED, "$dynamicRef", "$recursiveRef", "not", "if", "oneOf")


def eased(schema: Schema) -> Schema:
    """The same set of values, with no reference to the root, and no object or array as a `const`."""
    schema = deepcopy(schema)
    nodes = [node for _, node in subschemas(schema)]
    # It takes draft 2020-12's keywords, and `unevaluated…` would count the members that they name.
    can_spell_out = "2020-12" in schema["$schema"] and not any(node.keys() & _UNEVALUATED for node in nodes)
    for node in nodes if can_spell_out else ():
        listed = [node["const"]] if "const" in node else node.get("enum", [])
        if any(isinstance(value, dict | list) for value in listed):
            del node["const" if "const" in node else "enum"]
            node.setdefault("allOf", []).append({"anyOf": [_only(value) for value in listed]})
    to_root = [node for node in nodes if node.get("$ref") == "#"]
    if to_root and not any(node.keys() & {"$id", "id", "$anchor", "$dynamicAnchor"} for node in nodes):
        for node in to_root:
            node["$ref"] = f"#/$defs/{_WHOLE}"
        whole = {keyword: value for keyword, value in schema.items() if keyword not in {"$schema", *DEFINITIONS}}
        schema["$defs"] = {**schema.get("$defs", {}), _WHOLE: whole}
    return schema


def simplified(schema: Schema) -> Schema:
    """Not the same set, but near enough to be a good place to look for values."""
    schema = deepcopy(schema)
    for _, node in list(subschemas(schema)):
        dropped = {keyword: node.pop(keyword, None) for keyword in _HARD_KEYWORDS}
        if dropped["oneOf"]:
            node.setdefault("anyOf", dropped["oneOf"])
    return schema


def _only(value: Json) -> Schema:
    if isinstance(value, dict):
        members = {key: _only(member) for key, member in value.items()}
        return {"type": "object", "properties": members, "required": list(value), "additionalProperties": False}
    if isinstance(value, list) and value:
        size = len(value)
        return {"type": "array", "prefixItems": list(map(_only, value)), "minItems": size, "maxItems": size}
    return {"const": value}
