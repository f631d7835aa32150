import json

import pytest

from inspector.drift import review_drift
from inspector.model.calls import Input
from inspector.readers import read


@pytest.fixture(scope="session")
def review():
    """Reviews two inputs. A list stands for an MCP listing of those tools, and any other value for its JSON."""

    def text(value):
        return value if isinstance(value, str) else json.dumps({"tools": value} if isinstance(value, list) else value)

    def run(old, new, calls=None, **how):
        sides = (read((), [Input(name, text(value))]) for name, value in (("old", old), ("new", new)))
        return review_drift(*sides, calls and read([Input("calls", calls)]), **how)

    return run
