"""Times the server's answers over loopback: to edits of one call, beside an empty Flask route; and on a huge log."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlsplit

from inspector.web.examples import EXAMPLES

EDITS = 600
WARM_UP = 100
CALLS = 100_000
OURS = [sys.executable, "-m", "inspector", "serve", "--port", "0", "--no-open"]
EMPTY_ROUTE = """
import flask, waitress
app = flask.Flask("empty")
app.post("/inspect")(lambda: "")
server = waitress.create_server(app, host="127.0.0.1", port=0)
print(f"http://127.0.0.1:{server.effective_port}/", flush=True)
server.run()
"""


@contextmanager
def serving(command: list[str]) -> Iterator[HTTPConnection]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield HTTPConnection(urlsplit(process.stdout.readline()).netloc)
        finally:
            process.terminate()


def post(server: HTTPConnection, path: str, body: bytes) -> tuple[float, str]:
    """Milliseconds on the clock, and the answer."""
    start = time.perf_counter()
    server.request("POST", path, body, {"Content-Type": "application/json"})
    answer = server.getresponse().read()
    return 1000 * (time.perf_counter() - start), answer.decode()


def inspect(server: HTTPConnection, inputs: list[Any], expected: str, **options: str) -> float:
    body = json.dumps({"case": {"view": "inspect", "inputs": inputs, "options": options}}).encode()
    milliseconds, answer = post(server, "/inspect", body)
    if expected not in answer:
        raise SystemExit(f"the answer lacks {expected!r}:\n{answer[:500]}")
    return milliseconds


def edits(ours: HTTPConnection, empty: HTTPConnection, call: str, tools: str) -> None:
    times = []
    for number in range(WARM_UP + EDITS):
        # Each edit is new text, so that no answer comes from a cache.
        inputs = [{"box": "call", "text": call.replace("cart", f"cart{number}")}, {"box": "tools", "text": tools}]
        times.append((inspect(ours, inputs, f"cart{number}."), inspect(empty, inputs, "")))
    mine, theirs = zip(*times[WARM_UP:], strict=True)
    print("| median | 95th percentile | empty route, median | ratio |\n|---|---|---|---|")
    cells = (median(mine), quantiles(mine, n=20)[-1], median(theirs))
    print("|", " | ".join(f"{cell:.2f} ms" for cell in cells), f"| {median(mine) / median(theirs):.1f} |\n")


def huge_log(ours: HTTPConnection, tools: str) -> None:
    lines = []
    for number in range(CALLS):
        arguments = {"suite": "unit", "path": f"tests/case{number}.ts", "retries": "3" if number % 20 == 7 else 3}
        params = {"name": "run_tests", "arguments": arguments}
        lines.append({"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params})
        lines.append({"jsonrpc": "2.0", "id": number, "result": {"content": [{"type": "text", "text": "1 passed"}]}})
    upload_ms, answer = post(ours, "/uploads?name=log", "\n".join(map(json.dumps, lines)).encode())
    inputs = [{"box": "call", **json.loads(answer)}, {"box": "tools", "text": tools}]
    times = {
        "first answer": upload_ms + inspect(ours, inputs, f"Of {CALLS:,} calls, {CALLS // 20:,} failed"),
        "open another call": median(inspect(ours, inputs, f"case{n}.", call=str(n + 1)) for n in range(7, CALLS, 9980)),
        "filter": inspect(ours, inputs, f"of {CALLS // 20:,}", show="failed"),
        "search": inspect(ours, inputs, "case99999.", search="case99999"),
    }
    print(f"| {CALLS:,} MCP calls | time |\n|---|---|")
    print("\n".join(f"| {action} | {milliseconds:,.0f} ms |" for action, milliseconds in times.items()))


def main() -> None:
    case = next(iter(EXAMPLES.values()))
    call, tools = (str(case.box(box)[0].content) for box in ("call", "tools"))
    with serving(OURS) as ours, serving([sys.executable, "-c", EMPTY_ROUTE]) as empty:
        edits(ours, empty, call, tools)
        huge_log(ours, tools)


if __name__ == "__main__":
    main()
