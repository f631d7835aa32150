"""A shell command, parsed once with tree-sitter-bash. Each harness applies its own splitting rules to the result."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from inspector.gates.model import Unmodelled

if TYPE_CHECKING:
    from tree_sitter import Language, Node

MAX_COMMAND_LENGTH = 100_000
MAX_COMMAND_NESTING = 32
MAX_COMMAND_PARTS = 500
MAX_WORDS = 5000
MAX_OPERATORS = 2000  # on long runs of these, the grammar's work grows with the square
# The grammar's scanner keeps open heredocs in a buffer of 1 KB, and overruns it.
_MAX_HEREDOC_BYTES = 800
_HEREDOC = re.compile(rb"""(?<!<)<<(?!<)-?\s*+('(?:[^'\\\n]|\\.)*+|"(?:[^"\\\n]|\\.)*+|(?:[^\s\\]|\\.)*+)""", re.DOTALL)
_QUOTED_ESCAPE = re.compile(r'\\([$`"\\])|\\\n')
_BARE_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_REDIRECTS = {"file_redirect", "heredoc_redirect", "herestring_redirect"}
_EXPANSIONS = {"simple_expansion", "expansion"}
_BUILTINS = {"declaration_command", "unset_command", "test_command", "variable_assignment"}
_HOLD_ASSIGNMENTS = {"command", "declaration_command"}
SHELLS = frozenset({"bash", "sh", "zsh"})


@dataclass(frozen=True, slots=True)
class Word:
    kind: str  # the grammar's node type
    text: str  # as written
    value: str  # without quotes and escapes; expansions stay as written
    bare: str  # its characters that stand outside quotes
    literal: bool  # it holds no variable or substitution

    @property
    def is_glob(self) -> bool:
        return any(char in "*?[" for char in _BARE_ESCAPE.sub("", self.bare))


@dataclass(frozen=True, slots=True)
class Command:
    text: str  # assignments and words, as written
    statement: str  # the same, with the redirections that the grammar attaches to this command alone
    assignments: tuple[str, ...]
    words: tuple[Word, ...]  # none for `export`, `[ ]` and bare assignments, which the grammar keeps apart

    @property
    def argv(self) -> tuple[str, ...]:
        return tuple(word.value for word in self.words)


@dataclass(frozen=True, slots=True)
class Redirect:
    operator: str
    target: Word

    @property
    def writes(self) -> bool:
        return ">" in self.operator


@dataclass(frozen=True, slots=True)
class Script:
    commands: tuple[Command, ...]  # at any depth, in the order written
    redirects: tuple[Redirect, ...]  # to or from a file
    kinds: frozenset[str]  # every node type and operator in it
    variables: tuple[str, ...]  # as written: "$HOME"
    broken: bool
    misread: bool  # it holds something that the grammar is known to read differently from bash


@lru_cache(maxsize=256)
def parse(text: str) -> Script:
    from tree_sitter import Parser

    if len(text) > MAX_COMMAND_LENGTH:
        raise Unmodelled(f"the command is longer than the limit of {MAX_COMMAND_LENGTH:,} characters")
    if sum(map(text.count, "|&()[]{}<>")) > MAX_OPERATORS:
        raise Unmodelled(f"the command has more than the limit of {MAX_OPERATORS:,} operators and brackets")
    source = text.encode("utf-8", "replace")
    if sum(len(delimiter) + 8 for delimiter in _HEREDOC.findall(source)) > _MAX_HEREDOC_BYTES:
        raise Unmodelled("the command has more heredocs than the shell parser can hold")
    root = Parser(_bash()).parse(source).root_node
    commands: list[Command] = []
    redirects: list[Redirect] = []
    variables, kinds = [], set()
    misread = False
    for node, parent in _walk(root):
        kind = node.type
        kinds.add(kind)
        if kind == "command":
            commands.append(_command(node, parent))
        elif kind in _BUILTINS and parent.type not in _HOLD_ASSIGNMENTS:
            commands.append(Command(_text(node), _text(node), (), ()))
        elif kind == "file_redirect":
            redirects.extend(_redirect(node))
        elif kind in _EXPANSIONS:
            variables.append(_text(node))
        misread = misread or _is_misread(node)
        if len(commands) > MAX_COMMAND_PARTS:
            raise Unmodelled(f"the command has more than the limit of {MAX_COMMAND_PARTS} parts")
    misread = misread or re.search(r"[\0-\x08\x0b-\x1f]|\S\\\n\S|\n\\\n", text) is not None
    return Script(tuple(commands), tuple(redirects), frozenset(kinds), tuple(variables), root.has_error, misread)


@cache
def _bash() -> Language:
    import tree_sitter_bash
    from tree_sitter import Language

    return Language(tree_sitter_bash.language())


def _walk(root: Node) -> Iterator[tuple[Node, Node]]:
    stack = [(child, root, 0) for child in reversed(root.children)]
    while stack:
        node, parent, depth = stack.pop()
        # An outer command or expansion repeats the text of those inside it.
        depth += node.type == "command" or node.type in _EXPANSIONS or node.type in _BUILTINS | _REDIRECTS
        if depth > MAX_COMMAND_NESTING:
            raise Unmodelled(f"the command is nested deeper than the limit of {MAX_COMMAND_NESTING}")
        if node.child_count > MAX_WORDS:
            raise Unmodelled(f"the command has more than the limit of {MAX_WORDS:,} words")
        yield node, parent
        stack.extend((child, node, depth) for child in reversed(node.children))


def _text(node: Node) -> str:
    return (node.text or b"").decode("utf-8", "replace")


def _command(node: Node, parent: Node) -> Command:
    parts = [child for child in node.children if child.type not in _REDIRECTS]
    assignments = tuple(_text(part) for part in parts if part.type == "variable_assignment")
    words = tuple(_word(part) for part in parts if part.type != "variable_assignment")
    whole = len(parts) == node.child_count
    text = _text(node) if whole else " ".join(_text(part) for part in parts)
    return Command(
        text.strip(), _text(parent if parent.type == "redirected_statement" else node).strip(), assignments, words
    )


def _word(node: Node) -> Word:
    kind, text = node.type, _text(node)
    if kind == "command_name" and node.child_count == 1:
        return _word(node.children[0])
    if kind == "concatenation":
        parts = [_word(child) for child in node.children]
        value, bare = "".join(part.value for part in parts), "".join(part.bare for part in parts)
        return Word(kind, text, value, bare, all(part.literal for part in parts))
    if kind == "raw_string":
        return Word(kind, text, text[1:-1], "", True)
    if kind == "string":
        literal = all(child.type == "string_content" for child in node.named_children)
        return Word(kind, text, _QUOTED_ESCAPE.sub(r"\1", text[1:-1]), "", literal)
    word = Word(kind, text, text, "", False)
    if kind in ("word", "number", "==", "=~") and not node.named_children:
        return replace(word, value=_BARE_ESCAPE.sub(r"\1", text), bare=text, literal=True)
    return word


def _redirect(node: Node) -> Iterator[Redirect]:
    operator = next((child.type for child in node.children if not child.is_named), "")
    for target in map(_word, node.children_by_field_name("destination")[:1]):
        if not (operator.endswith("&") and target.text.isdecimal()):
            yield Redirect(operator, target)


def _is_misread(node: Node) -> bool:
    match node.type:
        case "file_redirect":  # `a > file more`: bash passes `more` to `a`
            return len(node.children_by_field_name("destination")) > 1
        case "heredoc_redirect":  # backticks in a body whose delimiter is not quoted do run
            start = next((_text(child) for child in node.children if child.type == "heredoc_start"), "")
            live = not any(quote in start for quote in "'\"\\")
            return bool(node.children_by_field_name("argument")) or (live and "`" in _text(node))
        case "word":
            return "`" in _BARE_ESCAPE.sub("", _text(node))
    return False
