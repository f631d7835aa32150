"""Harmony's TypeScript-like declarations as JSON Schema. They say less than the schemas they were made from."""

import re
from collections.abc import Iterator

from inspector.model.values import Json
from inspector.syntax.strict import is_strict, load

_FUNCTION = re.compile(r"^(?P<comment>(?://[^\n]*+\n){0,200}+)type (?P<name>[\w.-]++) = \((?:_: )?", re.M)
_TOKEN = re.compile(r'//[^\n]*+|"(?:[^"\\\n]|\\.)*+"|[\w$.-]++|\[\]|\S')
_PRIMITIVES = ("string", "number", "integer", "boolean", "null", "object")
_DEEPEST = 20


class _Unreadable(Exception):
    pass


def functions_in(namespace: str) -> Iterator[Json]:
    """Each as `{name, description, parameters}`; without `parameters` where its type cannot be followed."""
    heads = list(_FUNCTION.finditer(namespace))
    for head, end in zip(heads, [*(head.start() for head in heads[1:]), len(namespace)], strict=False):
        function: dict[str, Json] = {"name": head["name"], "description": _prose(head["comment"].splitlines())}
        tokens = _TOKEN.findall(namespace, head.end(), end)
        try:
            empty = tokens[:1] == [")"]
            function["parameters"] = {"type": "object", "properties": {}} if empty else _Types(tokens).union(0)
        except _Unreadable:
            function["type"] = "function"
        yield function


def _prose(comments: list[str]) -> str:
    return "\n".join(comment.removeprefix("//").strip() for comment in comments)


class _Types:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens = tokens[::-1]

    def _peek(self) -> str:
        if not self._tokens:
            raise _Unreadable
        return self._tokens[-1]

    def _next(self) -> str:
        self._peek()
        return self._tokens.pop()

    def _accept(self, token: str) -> bool:
        return self._peek() == token and bool(self._next())

    def _comments(self) -> list[str]:
        comments = []
        while self._peek().startswith("//"):
            comments.append(self._next())
        return comments

    def union(self, depth: int) -> Json:
        if depth > _DEEPEST:
            raise _Unreadable
        self._comments()
        self._accept("|")
        branches = [self._single(depth)]
        while self._accept("|"):
            branches.append(self._single(depth))
        if len(branches) == 1:
            return branches[0]
        if all(branch.keys() == {"enum"} for branch in branches):
            return {"enum": [value for branch in branches for value in branch["enum"]]}
        return {"anyOf": branches}

    def _single(self, depth: int) -> Json:
        token = self._next()
        schema: Json = {}
        if token == "{":
            schema = self._object(depth)
        elif token == "(" or (token == "Array" and self._accept("<")):
            inner = self.union(depth + 1)
            schema = inner if self._next() == ")" else {"type": "array", "items": inner}
        elif token in _PRIMITIVES:
            schema = {"type": token}
        elif is_strict(token):
            schema = {"enum": [load(token)]}
        elif token != "any":
            raise _Unreadable
        while self._accept("[]"):
            depth += 1
            if depth > _DEEPEST:
                raise _Unreadable
            # The templates write an array of strings with an enum as `"a" | "b"[]`, which would mean something else.
            if "enum" in schema:
                raise _Unreadable
            schema = {"type": "array", "items": schema}
        return schema

    def _object(self, depth: int) -> Json:
        properties: dict[str, Json] = {}
        required: list[str] = []
        while True:
            comments = [comment for comment in self._comments() if not comment.startswith("// default:")]
            if self._accept("}"):
                return {"type": "object", "properties": properties, **({"required": required} if required else {})}
            name = self._next().strip('"')
            if not self._accept("?"):
                required.append(name)
            if not self._accept(":"):
                raise _Unreadable
            properties[name] = self.union(depth + 1) | ({"description": _prose(comments)} if comments else {})
            self._accept(",")
