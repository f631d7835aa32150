import json
from decimal import Decimal

import pytest

from inspector.schema.validators import accepts, schema_faults, second_opinion

DRAFT_4 = {"$schema": "http://json-schema.org/draft-04/schema#"}
DRAFT_7 = {"$schema": "https://json-schema.org/draft-07/schema"}
REMOTE = {"$ref": "other.json"}
INTEGER = {"type": "integer"}


@pytest.mark.parametrize(
    ("schema", "value", "verdict"),
    [
        # Numbers
        ({"multipleOf": 0.01}, 19.99, True),
        ({"multipleOf": 0.01}, Decimal("19.991"), False),
        ({"maximum": 0.1}, Decimal("0.1"), True),
        ({"maximum": 2**64}, 2**64 + 1, False),
        (INTEGER, Decimal("1e400"), True),
        (INTEGER, 1.0, True),
        ({**DRAFT_4, **INTEGER}, 1.0, False),
        ({"const": 1}, True, False),
        # Patterns
        ({"pattern": r"^\d+$"}, "٣", False),
        ({"pattern": "^abc$"}, "abc\n", False),
        ({"pattern": r"^\p{L}(?<rest>.)$"}, "éa", True),
        ({"pattern": r"^[\w-.]+$"}, "a-.", True),
        ({"pattern": "^{{.*}}$"}, "{{a}}", True),
        ({"pattern": "^a{2}[^]$"}, "aa\n", True),
        ({"pattern": r"\bx"}, "éx", True),
        ({"patternProperties": {r"^[\w-.]+$": {}}, "additionalProperties": False}, {"a-b": 1}, True),
        ({"patternProperties": {r"^\d$": {}}, "additionalProperties": False}, {"٣": 1}, False),
        # Text
        ({"maxLength": 1, "pattern": "^.$"}, "\ud800", True),
        ({**DRAFT_7, "format": "date", "contentMediaType": "application/json"}, "{", True),
        # Drafts
        ({"prefixItems": [INTEGER]}, ["a"], False),
        ({**DRAFT_7, "prefixItems": [INTEGER]}, ["a"], True),
        ({"items": [INTEGER]}, ["a"], False),
        ({"minimum": 0, "exclusiveMinimum": True}, 0, False),
        ({**DRAFT_7, "$ref": "#/$defs/a", "maximum": 0, "$defs": {"a": {}}}, 1, True),
        ({"description": 5, "required": ["a", "a"]}, {}, False),
        # References
        ({"$id": "my schema", "$ref": "#/$defs/Page[é]", "$defs": {"Page[é]": INTEGER}}, "a", False),
        ({"$ref": "#/components/a", "components": {"a": INTEGER}}, "a", False),
        ({"$ref": "http://json-schema.org/draft-07/schema#"}, {"type": 5}, False),
        ({"$ref": "#"}, 1, None),
        ({"type": "int"}, 1, None),
        # A remote reference leaves open only what depends on it
        (REMOTE, 1, None),
        ({**REMOTE, **INTEGER}, "a", False),
        ({"properties": {"a": REMOTE}}, {}, True),
        ({"anyOf": [REMOTE, INTEGER]}, 1, True),
        ({"oneOf": [REMOTE, INTEGER]}, 1, None),
        ({"not": {"$ref": "#/$defs/a"}, "$defs": {"a": REMOTE}}, 1, None),
        ({"if": REMOTE, "then": False}, 1, None),
        ({"allOf": [REMOTE], "unevaluatedProperties": False}, {"a": 1}, None),
    ],
    ids=ascii,
)
def test_both_validators_agree_with_the_specification(schema, value, verdict):
    assert (accepts(schema, value), second_opinion(schema, value)) == (verdict, verdict)


def test_a_search_that_the_fast_engine_gives_up_is_no_mismatch():
    assert accepts({"pattern": "(?<=x)y"}, "a" * 1_100_000 + "xy") is True


def test_a_file_is_never_read(tmp_path):
    (path := tmp_path / "never.json").write_text("false", encoding="utf-8")
    assert (accepts({"$ref": path.as_uri()}, 1), second_opinion({"$ref": path.as_uri()}, 1)) == (None, None)
    assert accepts({"$schema": path.as_uri()}, 1) is True


@pytest.mark.parametrize(
    ("schema", "faults"),
    [
        ({"properties": {"type": {"enum": [{"type": 5}]}}}, []),
        ("object", ["error invalid-schema "]),
        ({"properties": {"007": {"type": "str"}}}, ["error invalid-schema /properties/007/type"]),
        ({"properties": {"a": "string"}}, ["error invalid-schema /properties/a"]),
        ({**DRAFT_7, "items": {"required": True}}, ["error invalid-schema /items/required"]),
        ({**DRAFT_4, "$ref": 5}, ["error invalid-schema /$ref"]),
        ({"title": 5}, ["warning invalid-schema /title"]),
        ({"$defs": {"unused": {"type": 5}}}, ["warning invalid-schema /$defs/unused/type"]),
        ({"items": {"$ref": "#/$defs/a"}}, ["error dangling-ref /items/$ref"]),
        ({"allOf": [{"$ref": "#"}]}, ["error endless-ref /allOf/0/$ref"]),
        ({"items": {"$ref": "#"}}, []),
        ({"items": REMOTE}, ["warning remote-ref /items/$ref"]),
        ({"pattern": "["}, ["error invalid-pattern /pattern"]),
        ({"patternProperties": {"(": {}}}, ["error invalid-pattern /patternProperties/("]),
        ({"pattern": "(?P<a>b)"}, ["warning invalid-pattern /pattern"]),
        ({"$schema": "mine"}, ["warning unknown-dialect /$schema"]),
        ({"items": [{}]}, ["warning outdated-keyword /items"]),
        ({**DRAFT_4, "const": 1}, ["warning ignored-keyword /const"]),
    ],
    ids=ascii,
)
def test_schema_faults(schema, faults):
    before = json.dumps(schema)
    assert [f"{fault.severity} {fault.code} {fault.pointer}" for fault in schema_faults(schema)] == faults
    assert json.dumps(schema) == before
