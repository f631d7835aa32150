"""Commands that run another command. Deny rules see through more of them than allow rules do."""

import re
from collections.abc import Iterator, Sequence

from inspector.gates import paths
from inspector.gates.shell import Command, Word

_SAFE_VARIABLES = (
    *("NODE_ENV", "CI", "LANG", "LC_ALL", "TZ", "TERM", "NO_COLOR", "FORCE_COLOR", "RUST_LOG", "RUST_BACKTRACE"),
    *("GOOS", "GOARCH", "CGO_ENABLED", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE"),
    *("GO111MODULE", "LC_CTYPE", "COLUMNS"),
)
_SAFE_ASSIGNMENT = re.compile(rf"({'|'.join(_SAFE_VARIABLES)})=[\w./:-]+", re.ASCII)
# Each wrapper with the options that allow rules look past.
_HARMLESS = re.compile(
    r"(timeout( (-[ks] \w+|--(signal|kill-after)=\w+|--foreground|--preserve-status|-v))* \d+(\.\d+)?[smhd]?"
    r"|nice( -n -?\d+| -\d+)?|stdbuf( -[ioe]\w+)+|command( -p)?|time|nohup|builtin|noglob|xargs) (?!-)"
)
# For deny and ask rules: the options that take a value, and how many operands come before the command.
_WRAPPERS: dict[str, tuple[tuple[str, ...], int]] = {
    **dict.fromkeys(("time", "nohup", "command", "builtin", "noglob", "setsid"), ((), 0)),
    "timeout": (("-k", "-s", "--signal", "--kill-after"), 1),
    "flock": (("-w", "-E"), 1),
    "nice": (("-n",), 0),
    "ionice": (("-c", "-n"), 0),
    "stdbuf": (("-i", "-o", "-e"), 0),
    "env": (("-u", "-C", "--unset", "--chdir"), 0),
    "sudo": (("-u", "-g", "-h", "-p", "-C", "-D", "--user", "--group"), 0),
    "doas": (("-u",), 0),
    "exec": (("-a",), 0),
    "watch": (("-n", "--interval"), 0),
    "strace": (("-e", "-o", "-p", "-s"), 0),
    "xargs": (("-n", "-I", "-P", "-L", "-d", "-s", "-a", "-E"), 0),
}
# The ones behind which a file command's paths are still checked.
_KEEP_PATHS = ("time", "nohup", "command", "builtin", "noglob", "timeout", "nice", "stdbuf", "env")
_MAX_WRAPPERS = 16


def allow_forms(command: Command) -> Iterator[str]:
    """The command as written, then with each safe variable and harmless wrapper taken off."""
    text = re.sub(r"[ \t]\\\n[ \t]*", " ", command.text)
    yield text
    if not all(_SAFE_ASSIGNMENT.fullmatch(assignment) for assignment in command.assignments):
        return
    for assignment in command.assignments:
        text = text.removeprefix(assignment).lstrip()
    yield text
    if command.words and command.words[0].literal and " " not in command.words[0].value:
        yield command.words[0].value + text.removeprefix(command.words[0].text)
    for _ in range(_MAX_WRAPPERS):
        if not (wrapper := _HARMLESS.match(text)):
            return
        text = text[wrapper.end() :]
        yield text


def is_harmless_wrapper(text: str) -> bool:
    return _HARMLESS.match(text) is not None


def deny_forms(command: Command) -> set[str]:
    """Also without quotes, assignments, the program's folder or any wrapper."""
    forms = set(allow_forms(command))
    for words in layers(command.words):
        for rest in ([word.value for word in words[1:]], [word.text for word in words[1:]]):
            forms |= {" ".join([program, *rest]) for program in (words[0].value, paths.base_name(words[0].value))}
    return forms


def layers(words: Sequence[Word], through: Sequence[str] = tuple(_WRAPPERS)) -> Iterator[Sequence[Word]]:
    """The command, then each one that it wraps."""
    for _ in range(_MAX_WRAPPERS):
        if not words:
            return
        yield words
        if (program := paths.base_name(words[0].value)) not in through:
            return
        with_values, operands = _WRAPPERS[program]
        index = 1
        while index < len(words) and re.match(r"-|\w+=", words[index].value):
            if program == "command" and words[index].value in ("-v", "-V"):
                return
            index += 2 if words[index].value in with_values else 1
        words = words[index + operands :]


def innermost(words: Sequence[Word], through: Sequence[str] = _KEEP_PATHS) -> Sequence[Word]:
    """The words in which paths are looked for."""
    return [(), *layers(words, through)][-1]
