"""Everyday ways to write the same command. They are only candidates: the gate says which ones slip past a deny."""

import re
import shlex
from collections.abc import Iterator

from inspector.gates import shell

# An option that may stand before the subcommand, and changes nothing.
_IDLE_OPTIONS = {
    "git": "-C .",
    "make": "-C .",
    "npm": "--prefix .",
    "pnpm": "-C .",
    "yarn": "--cwd .",
    "cargo": "--quiet",
    "docker": "--context default",
    "kubectl": "-n default",
    "terraform": "-chdir=.",
}
_SYNONYMS = {
    "rm": {"-rf": "-fr", "-fr": "-rf", "-r": "-R", "-f": "--force"},
    "git": {"--force": "-f", "-f": "--force"},
}
_BUILTINS = ("cd", "export", "source", "eval", "exec", "set")


def respellings(command: str) -> Iterator[tuple[str, str]]:
    """Pairs of a respelling and what it changes. Nothing, unless `command` is one simple command."""
    script = shell.parse(command)
    if script.broken or len(script.commands) != 1 or not script.commands[0].words or script.commands[0].assignments:
        return
    program, *rest = (word.text for word in script.commands[0].words)
    if not re.fullmatch(r"[\w.+-]+", program) or program in _BUILTINS:
        return
    line = " ".join([program, *rest])
    if rest and program in _IDLE_OPTIONS and not rest[0].startswith("-"):
        yield " ".join([program, _IDLE_OPTIONS[program], *rest]), "an option before the subcommand"
    if (swapped := [_SYNONYMS.get(program, {}).get(word, word) for word in rest]) != rest:
        yield " ".join([program, *swapped]), "another spelling of an option"
    if program == "git" and rest[:2] in (["push", "--force"], ["push", "-f"]):
        yield " ".join(["git push", *(rest[2:] or ["origin main"]), rest[1]]), "the option at the end"
    yield f"{line} 2>&1", "a redirection"
    yield f"CI=1 {line}", "a variable in front"
    yield f"timeout 60 {line}", "a wrapper"
    yield f"/usr/bin/{line}", "the program's full path"
    yield f"bash -c {shlex.quote(line)}", "a nested shell"
    if rest and re.fullmatch(r"[\w-]+", rest[0]):
        yield " ".join([program, f'"{rest[0]}"', *rest[1:]]), "quotes"
        yield f"{program}  {' '.join(rest)}", "two spaces"
