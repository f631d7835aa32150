"""A JSON document as readers see it: plain values now, exact text and places on demand."""

from collections.abc import Callable, Iterator
from functools import cached_property

from inspector.model.text import Passage
from inspector.model.values import Json, Path
from inspector.syntax.tree import Node, build_tree, string_content


class Document:
    def __init__(self, value: Json, exact: Callable[[], Passage]) -> None:
        """`exact` gives the strict JSON text that `value` was parsed from."""
        self.value = value
        self.exact = exact

    @cached_property
    def passage(self) -> Passage:
        return self.exact()

    @cached_property
    def tree(self) -> Node:
        return build_tree(self.passage.text)

    @property
    def root(self) -> "Cursor":
        return Cursor(self, (), self.value)


class Cursor:
    """A value in a document. Stepping to what is not there gives a cursor whose value is None."""

    __slots__ = ("document", "path", "value")

    def __init__(self, document: Document, path: Path, value: Json) -> None:
        self.document = document
        self.path = path
        self.value = value

    def __getitem__(self, step: str | int) -> "Cursor":
        value = None
        if isinstance(self.value, dict):
            value = self.value.get(step)
        elif isinstance(self.value, list) and isinstance(step, int) and 0 <= step < len(self.value):
            value = self.value[step]
        return Cursor(self.document, (*self.path, step), value)

    def __iter__(self) -> Iterator["Cursor"]:
        """An array's items; nothing for any other value."""
        if isinstance(self.value, list):
            for index, item in enumerate(self.value):
                yield Cursor(self.document, (*self.path, index), item)

    def __bool__(self) -> bool:
        return self.value is not None

    @property
    def string(self) -> str | None:
        return self.value if isinstance(self.value, str) else None

    def json_text(self) -> Passage:
        node = self.document.tree.find(self.path)
        return self.document.passage.slice(node.span) if node else Passage("null")

    def string_text(self, layer: str | None = None) -> Passage:
        """The decoded content of this string."""
        node = self.document.tree.find(self.path)
        if node is None or node.kind != "string":
            return Passage("")
        return string_content(self.document.passage, node.span, layer)
