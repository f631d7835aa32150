import json

import pytest

from inspector.model.calls import Input
from inspector.readers import read


@pytest.fixture(scope="session")
def read_log():
    """Reads each list of records as one file of JSON lines."""

    def read_log(*files):
        texts = ["".join(json.dumps(record) + "\n" for record in records) for records in files]
        return read([Input(f"{number}.jsonl", text.encode()) for number, text in enumerate(texts)])

    return read_log


@pytest.fixture(scope="session")
def ending():
    return lambda call: call.result and (call.result.outcome, call.result.stopped_at, call.result.reason)
