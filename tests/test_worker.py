import os
import re
import threading
import time

import pytest

from inspector.model.limits import MB, Undecided
from inspector.worker import Worker


def test_work_runs_in_one_other_process():
    with Worker() as bounded:
        assert bounded(int, "ff", base=16) == 255
        assert bounded(os.getpid) == bounded(os.getpid) != os.getpid()


@pytest.mark.parametrize(
    ("work", "args", "reason"),
    [
        (re.match, ("(a+)+$", "a" * 60 + "!"), "longer than the limit of 1 s"),
        (os.abort, (), "crashed"),
        (int, ("x",), "ValueError"),
    ],
)
def test_bad_work_costs_one_answer(work, args, reason):
    with Worker(seconds=1) as bounded:
        with pytest.raises(Undecided, match=reason):
            bounded(work, *args)
        assert bounded(abs, -2) == 2


@pytest.mark.skipif(not os.path.exists("/proc/self/statm"), reason="only Linux enforces the memory cap")  # noqa: PTH110
def test_memory_is_capped():
    with Worker(memory=64 * MB) as bounded:
        assert len(bounded(bytearray, MB)) == MB
        with pytest.raises(Undecided, match="more than the limit of 64 MB"):
            bounded(bytearray, 512 * MB)


def test_a_process_killed_mid_request_is_replaced():
    with Worker(seconds=30) as bounded:
        first = bounded(os.getpid)
        threading.Timer(0.2, os.kill, (first, 9)).start()
        with pytest.raises(Undecided, match="crashed"):
            bounded(time.sleep, 20)
        assert bounded(os.getpid) != first


def test_no_process_outlives_the_block():
    with Worker() as bounded:
        child = bounded(os.getpid)
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)
