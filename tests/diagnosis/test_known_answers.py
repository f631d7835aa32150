import json

import pytest

from inspector.diagnosis import Triager, diagnose

DRAFTS = {
    "draft4": "http://json-schema.org/draft-04/schema#",
    "draft7": "http://json-schema.org/draft-07/schema#",
    "draft2019-09": "https://json-schema.org/draft/2019-09/schema",
    "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
}


@pytest.mark.parametrize("draft", DRAFTS)
def test_the_json_schema_test_suite_gets_its_verdicts_and_every_failure_a_cause(shared_data, make_call, draft):
    paths = (shared_data / "json-schema-test-suite" / "tests" / draft).glob("*.json")
    groups = [group for path in paths for group in json.loads(path.read_text(encoding="utf-8"))]
    assert groups
    for group in groups:
        schema = group["schema"]
        if "localhost:1234" in json.dumps(schema):  # needs a remote schema
            continue
        schema = {"$schema": DRAFTS[draft], **schema} if isinstance(schema, dict) else schema
        for case in group["tests"]:
            call = make_call(json.dumps(case["data"]), schema)
            found = diagnose(call)
            assert found.failed_hop == Triager()(call).failed_hop == (None if case["valid"] else "validate"), case
            assert not any("second validator" in f.message or f.code == "could-not-decide" for f in found.findings)
