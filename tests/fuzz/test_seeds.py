"""The fuzzer runs outside CI, so this keeps its targets in step with the code."""

import pytest

from tests.fuzz.seeds import seeds
from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_every_seed_keeps_every_promise(name):
    assert len(seeds(name)) > 10
    for texts in seeds(name):
        TARGETS[name](*texts)
