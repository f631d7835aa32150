"""Reaches a server over stdio or Streamable HTTP, and says clearly what went wrong."""

import asyncio
import logging
import os
import shutil
import signal
import sys
import threading
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TextIO

import anyio
import httpx2
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from inspector.model.limits import MAX_DOCUMENT_BYTES
from inspector.snapshot.protocol import Conversation, Listing, ServerFault

_STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_STDERR_LINES = 20
_STDERR_LINE_LENGTH = 4096
# On POSIX the SDK leaves the children of a server that exits by itself, and keeps its process group's id to itself.
_ANNOUNCE_GROUP = () if sys.platform == "win32" else ("/bin/sh", "-c", 'echo $$ >&2; exec "$@"', "sh")


@dataclass(slots=True)
class Visit:
    listing: Listing | None = None
    fault: str = ""  # reads on from "the server "
    interrupted: bool = False
    noise: Sequence[str] = ()
    stderr: deque[str] = field(default_factory=lambda: deque(maxlen=_STDERR_LINES))


def visit_command(command: Sequence[str], environment: Mapping[str, str], seconds: float) -> Visit:
    """The server gets `environment` and the few variables that any program needs, not all of ours."""
    visit = Visit()
    if shutil.which(command[0], path=environment.get("PATH")) is None:
        return Visit(fault=f"could not be started: {command[0]} is no program that can be found and run")
    words = [*_ANNOUNCE_GROUP, *command]
    server = StdioServerParameters(command=words[0], args=words[1:], env=dict(environment))
    with _watched_stderr(visit.stderr) as stderr:
        _converse(visit, lambda: stdio_client(server, stderr), seconds)
    return visit


def visit_url(url: str, headers: Mapping[str, str], seconds: float) -> Visit:
    statuses: list[int] = []

    async def note_status(response: httpx2.Response) -> None:
        if response.request.method == "POST":
            statuses.append(response.status_code)

    @asynccontextmanager
    async def connect() -> AsyncIterator[Any]:
        # No proxy or .netrc from the environment: only the typed address hears from us.
        client = httpx2.AsyncClient(
            headers=dict(headers), timeout=None, trust_env=False, event_hooks={"response": [note_status]}
        )
        async with (
            client,
            streamable_http_client(url, http_client=client, max_sse_event_size=MAX_DOCUMENT_BYTES) as streams,
        ):
            yield streams

    visit = Visit()
    _converse(visit, connect, seconds)
    if visit.fault and statuses and statuses[-1] in (401, 403):
        visit.fault = f"answered HTTP {statuses[-1]}. If it needs a token, give it with --header"
    elif visit.fault and statuses and statuses[-1] >= 400:
        visit.fault = f"answered HTTP {statuses[-1]}: it {visit.fault}. Is this its Streamable HTTP endpoint?"
    return visit


def _converse(visit: Visit, connect: Callable[[], AbstractAsyncContextManager[Any]], seconds: float) -> None:
    conversation = Conversation()
    visit.noise = conversation.noise

    async def run() -> None:
        with _cancelled_by_signals(visit) as stoppable:
            async with connect() as streams:
                with stoppable, anyio.fail_after(seconds):
                    visit.listing = await conversation.list_tools(*streams)

    logging.getLogger("mcp").setLevel(logging.CRITICAL + 1)  # its tracebacks would bury our message
    try:
        anyio.run(run)
    except* TimeoutError:
        visit.fault = f"did not answer {conversation.awaiting} within {seconds:g} s (see --timeout)"
    except* ServerFault as faults:
        visit.fault = str(_first(faults))
    except* (httpx2.HTTPError, httpx2.InvalidURL) as faults:
        visit.fault = f"could not be reached: {str(_first(faults)) or type(_first(faults)).__name__}"
    except* (OSError, ValueError) as faults:
        visit.fault = f"could not be started: {_first(faults)}"
    if visit.interrupted:
        raise KeyboardInterrupt


@contextmanager
def _cancelled_by_signals(visit: Visit) -> Iterator[anyio.CancelScope]:
    """However often we are told to stop, and by whichever signal, the server's shutdown runs to its end."""
    scope, loop = anyio.CancelScope(), asyncio.get_running_loop()

    def stop(*_: object) -> None:
        visit.interrupted = True
        loop.call_soon_threadsafe(scope.cancel)

    heeded = [number for number in _STOP_SIGNALS if signal.getsignal(number) is not signal.SIG_IGN]
    before = {number: signal.signal(number, stop) for number in heeded}
    try:
        yield scope
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


@contextmanager
def _watched_stderr(lines: deque[str]) -> Iterator[TextIO]:
    """A pipe whose last lines are kept, in memory. Afterwards, the process group that it announced is ended."""
    read_end, write_end = os.pipe()
    announced: list[str] = []

    def drain() -> None:
        with os.fdopen(read_end, encoding="utf-8", errors="replace") as pipe:
            if _ANNOUNCE_GROUP:
                announced.extend(pipe.readline().split())
            while line := pipe.readline(_STDERR_LINE_LENGTH):
                lines.append(line.rstrip())

    reader = threading.Thread(target=drain, daemon=True)
    reader.start()
    try:
        with os.fdopen(write_end, "w", encoding="utf-8") as pipe:
            yield pipe
    finally:
        if sys.platform != "win32" and announced:
            with suppress(OSError, ValueError):
                os.killpg(int(announced[0]), signal.SIGKILL)
        reader.join(1)
