"""An input as a seekable stream of bytes, with gzip and zstd undone."""

import io
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, BinaryIO, Protocol, cast

from inspector.model.calls import Input
from inspector.model.limits import MAX_LOG_BYTES, MB, Refusal

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_GZIP = b"\x1f\x8b"
_ZSTD = b"\x28\xb5\x2f\xfd"
_ZSTD_SKIPPABLE = b"\x2a\x4d\x18"  # after one free byte
_BLOCK = MB
# Neither library bounds its output here, so input is fed in steps that cannot grow past some tens of megabytes.
_STEP = {"gzip": 32 * 1024, "zstd": 2 * 1024}


class _Frame(Protocol):
    @property
    def eof(self) -> bool: ...
    @property
    def unused_data(self) -> bytes: ...
    def decompress(self, data: bytes, /) -> bytes: ...


@dataclass(frozen=True, slots=True)
class Opened:
    stream: BinaryIO
    layers: tuple[str, ...] = ()
    whole: bool = True  # False: the compressed data is damaged or cut off, and `stream` holds what came before


def open_bytes(source: Input) -> BinaryIO:
    """The input's bytes, uncompressed, from the start."""
    return open_input(source).stream


def open_input(source: Input) -> Opened:
    content = source.content
    if isinstance(content, str):
        content = content.encode("utf-8", "surrogatepass")
    stream = io.BytesIO(content) if isinstance(content, bytes) else content
    if stream.seek(0, io.SEEK_END) > MAX_LOG_BYTES:
        raise _too_large(source.name)
    stream.seek(0)
    head = stream.read(4)
    stream.seek(0)
    kind = "gzip" if head.startswith(_GZIP) else "zstd" if head == _ZSTD or head[1:] == _ZSTD_SKIPPABLE else None
    if kind is None:
        return Opened(stream)
    blocks, whole = Blocks(source.name), True
    try:
        blocks.extend(_inflate(stream, kind))
    except EOFError:
        if not blocks.size:
            raise Refusal(f"{source.name} is {kind} data that is damaged or cut off at its start") from None
        whole = False
    return Opened(blocks.reader(), (kind,), whole)


def _too_large(name: str) -> Refusal:
    return Refusal(f"{name} holds more than {MAX_LOG_BYTES // (1024 * MB)} GB, the limit for a log")


def _inflate(stream: BinaryIO, kind: str) -> Iterator[bytes]:
    """The content of every frame in turn. Raises EOFError where the data stops making sense."""
    import zstandard

    new_frame: Callable[[], _Frame] = (
        (lambda: zlib.decompressobj(wbits=31)) if kind == "gzip" else zstandard.ZstdDecompressor().decompressobj
    )
    frame: _Frame | None = None
    while data := stream.read(_STEP[kind]):
        while frame or (data := data.lstrip(b"\0")):  # archives pad with zeros
            frame = frame or new_frame()
            try:
                yield frame.decompress(data)
            except (zlib.error, zstandard.ZstdError) as error:
                raise EOFError from error
            if not frame.eof:
                break
            data, frame = frame.unused_data, None
    if frame:
        raise EOFError


class Blocks(io.RawIOBase):
    """Bytes kept compressed in blocks, so that any line of a large log can be read again quickly, with no disk."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._blocks: list[bytes] = []
        self._tail = bytearray()
        self._unpacked = (-1, b"")
        self._position = 0
        self.size = 0

    def extend(self, chunks: Iterable[bytes]) -> None:
        import zstandard

        for chunk in chunks:
            self.size += len(chunk)
            if self.size > MAX_LOG_BYTES:
                raise _too_large(self._name)
            self._tail += chunk
            while len(self._tail) >= _BLOCK:
                # The copy frees the spare room that the compressor leaves in its result.
                self._blocks.append(bytes(memoryview(zstandard.compress(self._tail[:_BLOCK], 1))))
                del self._tail[:_BLOCK]

    def reader(self) -> BinaryIO:
        return cast(BinaryIO, io.BufferedReader(self))

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self.size)[whence]
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if self._position >= self.size:
            return 0
        view = memoryview(buffer)
        index, start = divmod(self._position, _BLOCK)
        data = self._block(index)[start : start + len(view)]
        view[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _block(self, index: int) -> bytes | bytearray:
        import zstandard

        if index == len(self._blocks):
            return self._tail
        if self._unpacked[0] != index:
            self._unpacked = (index, zstandard.decompress(self._blocks[index]))
        return self._unpacked[1]
