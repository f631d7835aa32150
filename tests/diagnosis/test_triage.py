import subprocess
import sys

import pytest

from inspector.diagnosis import Triager, diagnose
from inspector.model.calls import Result
from inspector.model.findings import Hop

SCHEMA = {
    "properties": {
        "rows": {"items": {"properties": {"n": {"type": "integer"}}, "required": ["n"]}},
        "ratio": {"maximum": 0.1},
        "any": {},
    },
    "additionalProperties": False,
}


@pytest.mark.parametrize(
    ("sent", "hop", "cause"),
    [
        ('{"rows": [{"n": 1}]}', None, ""),
        ('{"rows": [{"n": 1}, {"n": "2"}]}', "validate", "`rows[].n` has the wrong type"),
        ('{"rows": [{}]}', "validate", "`rows[].n` is missing"),
        ('{"other": 1}', "validate", "`other` is not declared"),
        ('{"rows": [', "parse", "cut off"),
        ('{"rows": [],}', "parse", "trailing comma"),
        # Where the quick parser and strict JSON part ways.
        ('{"rows": [{"n": 1.00000000000000000001}]}', "validate", "`rows[].n` has the wrong type"),
        ('{"ratio": 0.10000000000000000001}', "validate", "`ratio` breaks `maximum`"),
        ('{"rows": [{"n": 1e400}]}', None, ""),
        (r'{"any": "\ud800"}', None, ""),
        ('{"any": ' + "[" * 200 + "]" * 200 + "}", None, "could not decide"),
    ],
    ids=range(11),
)
@pytest.mark.parametrize("form", ["text", "value"])
def test_hop_and_cause(make_call, sent, hop, cause, form):
    call = make_call(sent, SCHEMA, form="text" if hop == "parse" else form)
    triage = Triager()(call)
    assert (triage.failed_hop, triage.cause) == (hop, cause)
    assert diagnose(call).failed_hop == hop


@pytest.mark.parametrize(
    ("reason", "cause"),
    [
        ("exit code 127", "exit code 127"),
        ("File not found: src/a.py", "File not found: …"),
        ("No row 'abc' after 30s", "No row … after …"),
    ],
)
def test_a_recorded_cause_loses_its_particulars(make_call, reason, cause):
    call = make_call("{}", result=Result("error", str, stopped_at=Hop.EXECUTE, reason=reason))
    assert Triager()(call).cause == cause


def test_a_call_that_met_no_schema_is_not_checked(make_call):
    assert Triager()(make_call("{}", SCHEMA)).checked
    assert not Triager()(make_call("{}")).checked


def test_triage_and_a_sound_call_do_without_the_slow_imports():
    program = """
import sys
from inspector.diagnosis import Triager, diagnose
from inspector.model.calls import Input
from inspector.readers import read
good, bad = read([Input("call", '[{"n": 1}, {"n": "1"}]')], [Input("tools", sys.argv[1])]).calls
print(Triager()(bad).failed_hop, diagnose(good).failed_hop, {"jsonschema", "rapidfuzz"} & set(sys.modules))
"""
    schema = '{"type": "object", "properties": {"n": {"type": "integer"}}}'
    printed = subprocess.run([sys.executable, "-c", program, schema], capture_output=True, check=True).stdout
    assert printed.split() == [b"validate", b"None", b"set()"]
