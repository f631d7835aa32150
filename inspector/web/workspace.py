"""What the server holds in memory between requests: large files, and the work done on recent inputs."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from flask import current_app

from inspector.model.calls import Input
from inspector.model.case import Case
from inspector.model.limits import MAX_UPLOAD_BYTES, Bounded

T = TypeVar("T")

_KEPT_UPLOAD_BYTES = 3 * MAX_UPLOAD_BYTES
_KEPT_RESULTS = 12


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    filled: bool = False
    value: Any = None


class Workspace:
    def __init__(self, bounded: Bounded) -> None:
        self.bounded = bounded
        self.opened: dict[str, Case] = {}  # cases named on the command line, by token
        self.progress: dict[Hashable, tuple[str, float]] = {}  # what is being done to some inputs, and how far
        self._lock = threading.Lock()
        self._uploads: OrderedDict[str, Input] = OrderedDict()
        self._results: OrderedDict[Hashable, _Slot] = OrderedDict()

    def keep(self, source: Input) -> str:
        """Hold a file, so that the page need send only the token. The least recently used make room."""
        with self._lock:
            token = next((token for token, kept in self._uploads.items() if kept is source), None)
            token = token or secrets.token_urlsafe(16)
            self._uploads[token] = source
            while len(self._uploads) > 1 and sum(map(_memory, self._uploads.values())) > _KEPT_UPLOAD_BYTES:
                self._uploads.popitem(last=False)
        return token

    def upload(self, token: str) -> Input | None:
        with self._lock:
            if token in self._uploads:
                self._uploads.move_to_end(token)
            return self._uploads.get(token)

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, done once for a key however many requests ask at a time. Inputs may be part of a key."""
        with self._lock:
            slot = self._results.setdefault(key, _Slot())
            self._results.move_to_end(key)
            if len(self._results) > _KEPT_RESULTS:
                self._results.popitem(last=False)
        with slot.lock:
            if not slot.filled:
                slot.value, slot.filled = compute(), True
        value: T = slot.value
        return value


def workspace() -> Workspace:
    current: Workspace = current_app.extensions["workspace"]
    return current


def _memory(source: Input) -> int:
    return len(source.content) if isinstance(source.content, str | bytes) else 0
