"""A small, bounded interpreter for the part of Starlark that rules files use.

Python's parser reads the text, and nothing is ever handed to Python to run. The only values are strings, integers,
booleans, None, lists and dicts, and a program can call only the functions that it is given or that are listed here.
"""

import ast
import io
import tokenize
import warnings
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

_BUDGET = 500_000  # steps taken plus the sizes of the values made
_NOT_STARLARK = (
    *(ast.Import, ast.ImportFrom, ast.While, ast.ClassDef, ast.Try, ast.With, ast.Raise, ast.Global, ast.Nonlocal),
    *(ast.Delete, ast.Assert, ast.Is, ast.IsNot, ast.Pow, ast.Set, ast.GeneratorExp, ast.Yield, ast.NamedExpr),
)
_OTHER_BUILT_INS = {
    *("abs", "all", "any", "bool", "chr", "dict", "dir", "enumerate", "fail", "filter", "float", "getattr", "hasattr"),
    *("hash", "int", "len", "list", "load", "map", "max", "min", "ord", "print", "range", "repr", "reversed", "set"),
    *("sorted", "str", "struct", "tuple", "type", "zip"),
}


class Stopped(Exception):
    def __init__(self, problem: str, line: int = 0) -> None:
        super().__init__(problem)
        self.line = line


class Invalid(Stopped):
    """Starlark would stop here too."""


class Unsupported(Stopped):
    """Starlark may well run this, but we do not."""


class _Return(Exception):
    def __init__(self, value: Any) -> None:
        self.value = value


# Given the line of the call, its positional arguments and its named ones.
HostFunction = Callable[[int, list[Any], dict[str, Any]], None]


def run(text: str, functions: Mapping[str, HostFunction]) -> None:
    try:
        program = _parse(text)
        interpreter = _Interpreter(functions)
        interpreter.block(program.body, interpreter.globals)
    except (RecursionError, MemoryError):
        raise Unsupported("nesting or recursion this deep") from None
    except _Return:
        raise Invalid("`return` stands outside a function") from None


def _parse(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            program = ast.parse(text)
        tokens = tokenize.generate_tokens(io.StringIO(text).readline)
        significant = [token for token in tokens if token.type not in (tokenize.NL, tokenize.COMMENT)]
    except SyntaxError as error:
        raise Invalid(error.msg, error.lineno or 0) from None
    except (ValueError, tokenize.TokenError):
        raise Invalid("it is not Starlark") from None
    for first, second in pairwise(significant):
        if first.type == second.type == tokenize.STRING:  # Python would join them
            raise Invalid("a comma is missing between two strings", second.start[0])
    for node in ast.walk(program):
        if isinstance(node, _NOT_STARLARK):
            raise Invalid("this is Python, which Starlark lacks", getattr(node, "lineno", 0))
    return program


class _Interpreter:
    def __init__(self, functions: Mapping[str, HostFunction]) -> None:
        self.functions = functions
        self.globals: dict[str, Any] = {}
        self.left = _BUDGET

    def block(self, statements: list[ast.stmt], scope: dict[str, Any]) -> None:
        for statement in statements:
            try:
                self._statement(statement, scope)
            except Stopped as error:
                error.line = error.line or statement.lineno
                raise

    def _spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise Unsupported("a program that does this much work")

    def _statement(self, node: ast.stmt, scope: dict[str, Any]) -> None:
        self._spend(1)
        match node:
            case ast.Expr(value=value):
                self._value(value, scope)
            case ast.Assign(targets=[target], value=value):
                self._bind(target, self._value(value, scope), scope)
            case ast.For(target=target, iter=items, body=body, orelse=[]):
                for item in self._items(items, scope):
                    self._bind(target, item, scope)
                    self.block(body, scope)
            case ast.If(test=test, body=body, orelse=orelse):
                self.block(body if self._value(test, scope) else orelse, scope)
            case ast.FunctionDef(name=name, decorator_list=[]):
                scope[name] = node
            case ast.Return(value=value):
                raise _Return(self._value(value, scope) if value else None)
            case ast.Pass():
                pass
            case _:
                raise Unsupported("this kind of statement")

    def _bind(self, target: ast.expr, value: Any, scope: dict[str, Any]) -> None:
        match target:
            case ast.Name(id=name):
                scope[name] = value
            case ast.Tuple(elts=names) if isinstance(value, list | tuple) and len(names) == len(value):
                for inner, item in zip(names, value, strict=True):
                    self._bind(inner, item, scope)
            case _:
                raise Unsupported("this kind of assignment")

    def _items(self, node: ast.expr, scope: dict[str, Any]) -> list[Any]:
        value = self._value(node, scope)
        if not isinstance(value, list | tuple | dict):
            raise Invalid("only a list, tuple or dict can be looped over")
        return list(value)

    def _value(self, node: ast.expr, scope: dict[str, Any]) -> Any:
        value = self._evaluate(node, scope)
        self._spend(1 + len(value) if isinstance(value, str | list | tuple | dict) else 1)
        return value

    def _evaluate(self, node: ast.expr, scope: dict[str, Any]) -> Any:
        match node:
            case ast.Constant(value=str() | int() | None as constant):
                return constant
            case ast.Name(id=name):
                return self._look_up(name, scope)
            case ast.List(elts=items):
                return [self._value(item, scope) for item in items]
            case ast.Tuple(elts=items):
                return tuple(self._value(item, scope) for item in items)
            case ast.Dict(keys=keys, values=values) if None not in keys:
                return {self._string(k, scope): self._value(v, scope) for k, v in zip(keys, values, strict=True) if k}
            case ast.JoinedStr(values=parts):
                return "".join(self._string(part, scope) for part in parts)
            case ast.FormattedValue(value=ast.Name() as value, conversion=-1, format_spec=None):
                return self._value(value, scope)
            case ast.IfExp(test=test, body=body, orelse=orelse):
                return self._value(body if self._value(test, scope) else orelse, scope)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return not self._value(operand, scope)
            case ast.BinOp(left=left, op=op, right=right) | ast.Compare(left=left, ops=[op], comparators=[right]):
                return _operate(self._value(left, scope), op, self._value(right, scope))
            case ast.Subscript(value=holder, slice=key):
                return _subscript(self._value(holder, scope), self._value(key, scope))
            case ast.ListComp(elt=element, generators=[loop]):
                return self._comprehension(element, loop, scope)
            case ast.Call():
                return self._call(node, scope)
        raise Unsupported("this kind of expression")

    def _string(self, node: ast.expr, scope: dict[str, Any]) -> str:
        if not isinstance(value := self._value(node, scope), str):
            raise Unsupported("a value other than a string in this place")
        return value

    def _look_up(self, name: str, scope: dict[str, Any]) -> Any:
        for names in (scope, self.globals, self.functions):
            if name in names:
                return names[name]
        if name in _OTHER_BUILT_INS:
            raise Unsupported(f"the built-in `{name}`")
        raise Invalid(f"`{name}` is not defined")

    def _comprehension(self, element: ast.expr, loop: ast.comprehension, scope: dict[str, Any]) -> list[Any]:
        self._spend(len(scope))
        inner, made = dict(scope), []
        for item in self._items(loop.iter, scope):
            self._bind(loop.target, item, inner)
            if all(self._value(test, inner) for test in loop.ifs):
                made.append(self._value(element, inner))
        return made

    def _call(self, node: ast.Call, scope: dict[str, Any]) -> Any:
        positional = [self._value(argument, scope) for argument in node.args]
        named = {keyword.arg: self._value(keyword.value, scope) for keyword in node.keywords if keyword.arg}
        if len(named) < len(node.keywords):
            raise Unsupported("`**`, or a repeated name, in a call")
        if isinstance(node.func, ast.Attribute) and not named:
            return _method(self._value(node.func.value, scope), node.func.attr, positional)
        function = self._value(node.func, scope)
        if isinstance(function, ast.FunctionDef):
            return self._call_defined(function, positional, named)
        if function not in self.functions.values():
            raise Invalid("this is not a function")
        self._spend(sum(_size(value, self.left) for value in (*positional, *named.values())))
        return function(node.lineno, positional, named)

    def _call_defined(self, function: ast.FunctionDef, positional: list[Any], named: dict[str, Any]) -> Any:
        signature = function.args
        if signature.vararg or signature.kwarg or signature.kwonlyargs or signature.posonlyargs:
            raise Unsupported("`*` among a function's parameters")
        names = [parameter.arg for parameter in signature.args]
        defaults = zip(reversed(names), reversed(signature.defaults), strict=False)
        scope = {name: self._value(default, self.globals) for name, default in defaults}
        scope |= dict(zip(names, positional, strict=False)) | named
        if len(positional) > len(names) or scope.keys() != set(names):
            raise Invalid(f"the arguments do not fit `{function.name}`")
        try:
            self.block(function.body, scope)
        except _Return as returned:
            return returned.value
        return None


def _size(value: Any, limit: int) -> int:
    """Shared lists can make a value far larger than the work that built it."""
    size, pending = 0, [value]
    while pending and size <= limit:
        item = pending.pop()
        size += 1 + (len(item) if isinstance(item, str | list | tuple) else 0)
        pending.extend(item if isinstance(item, list | tuple) else ())
    return size


def _operate(left: Any, operator: ast.AST, right: Any) -> Any:
    match left, operator, right:
        case (str(), ast.Add(), str()) | (list(), ast.Add(), list()):
            return left + right
        case str() | int() | None, ast.Eq() | ast.NotEq(), _:
            return (left == right) == isinstance(operator, ast.Eq)
        case str(), ast.In() | ast.NotIn(), str() | list() | tuple() | dict():
            return (left in right) == isinstance(operator, ast.In)
    raise Unsupported("this operator on these values")


def _subscript(holder: Any, key: Any) -> Any:
    match holder, key:
        case (list() | tuple(), int()) if -len(holder) <= key < len(holder):
            return holder[key]
        case dict(), str() if key in holder:
            return holder[key]
    raise Unsupported("this subscript")


def _method(holder: Any, name: str, arguments: list[Any]) -> Any:
    match holder, name, arguments:
        case str(), "split", [] | [str()] if "" not in arguments:
            return holder.split(*arguments)
        case str(), "join", [list(items)] if all(isinstance(item, str) for item in items):
            if sum(len(holder) + len(item) for item in items) <= _BUDGET:
                return holder.join(items)
        case dict(), "items" | "keys" | "values", []:
            return list({"items": holder.items, "keys": holder.keys, "values": holder.values}[name]())
        case list(), "append", [item]:
            return holder.append(item)
    raise Unsupported(f"the method `{name}`")
