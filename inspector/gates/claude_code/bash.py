"""How Claude Code judges a shell command: part by part, and then path by path."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from inspector.gates import paths, shell
from inspector.gates.claude_code import files, syntax
from inspector.gates.claude_code.bash_paths import PathChecks, critical_removals
from inspector.gates.claude_code.read_only import is_read_only, is_simple_substitution
from inspector.gates.claude_code.rules import Hold, Permission, Verdict, by_rules
from inspector.gates.claude_code.settings import Settings
from inspector.gates.claude_code.wrappers import allow_forms, deny_forms, innermost
from inspector.gates.model import Check, Rule, Session, quoted

_EDITING = ("mkdir", "touch", "rm", "rmdir", "cp")
# Auto mode sets aside allow rules that would let any code run.
_RUNS_ANY_CODE = re.compile(
    r"(python3?|node|deno|tsx|ruby|perl|php|lua|npx|bunx|(npm|yarn|pnpm|bun)( run)?|(ba|z|fi)?sh|ssh|env|xargs|sudo)([ :]?\*| -.*\*)"
)


def judge_bash(text: str, settings: Settings, session: Session) -> list[Verdict]:
    text = text.strip()
    script, permissions = syntax.parse(text), settings.of("Bash")
    obstacle = syntax.obstacle(text, script)
    verdicts = [_judge_part(command, script, permissions, settings, session) for command in script.commands]
    on_paths = list(PathChecks(script, settings, session).verdicts())
    on_paths += _hidden_removals(script, permissions, session)
    if obstacle:
        blocked = settings.value(*files.BLOCK_READS)
        check = replace(obstacle, grant=(_rule_for(text),))
        on_paths.append(Verdict(check, Hold.FIRM if blocked else Hold.ORDINARY))
    # Patterns are tried on the whole line only where it has no parts to speak of.
    whole = [one.rule for one in permissions if one.matches_command(text) and (one.is_exact or _stops(one, script))]
    line = by_rules(text, whole)
    if (line and [text] != [command.text for command in script.commands]) or (line and obstacle):
        kept = [one for one in verdicts if one.hold is not Hold.ORDINARY and one.check.decision != "allow"]
        verdicts = [line, *kept] if line.check.decision == "allow" else [line, *verdicts]
        on_paths = [one for one in on_paths if one.check.subject != "syntax" or one.hold is Hold.FIRM]
    return [*verdicts, *on_paths] or [Verdict(Check(text, "unknown", "the line holds no command"))]


def _stops(permission: Permission, script: shell.Script) -> bool:
    return script.broken and permission.rule.decision != "allow"


def _rule_for(text: str) -> str:
    return f"Bash({text.replace(chr(92), chr(92) * 2)})"


def _matching(command: shell.Command, permissions: Sequence[Permission]) -> list[Rule]:
    forms = {"allow": set(allow_forms(command))}
    wide = deny_forms(command)
    return [one.rule for one in permissions if any(map(one.matches_command, forms.get(one.rule.decision, wide)))]


def _judge_part(
    command: shell.Command,
    script: shell.Script,
    permissions: Sequence[Permission],
    settings: Settings,
    session: Session,
) -> Verdict:
    text, mode = command.text, settings.mode(session)
    if mode == "auto":
        permissions = [
            one
            for one in permissions
            if one.rule.decision != "allow" or not _RUNS_ANY_CODE.fullmatch(one.specifier or "")
        ]
    if verdict := by_rules(text, _matching(command, permissions)):
        return verdict
    read_only = syntax.allows_read_only(script) and is_read_only(command)
    if read_only:
        return Verdict(Check(text, "allow", f"{quoted(text)} is on the built-in list of read-only commands"))
    if mode in ("acceptEdits", "auto") and syntax.allows_read_only(script) and _is_edit(command):
        return Verdict(Check(text, "allow", f"{mode} mode allows file commands in the working folders"))
    if read_only is None:
        return Verdict(
            Check(
                text,
                "unknown",
                f"no rule matches {quoted(text)}, and we do not know whether Claude Code counts it as read-only",
            )
        )
    if not command.words and re.match(r"\w+\+?=", text):
        return Verdict(Check(text, "unknown", "setting a shell variable sometimes asks, and sometimes does not"))
    return Verdict(Check(text, "ask", f"no rule allows {quoted(text)}", grant=(_rule_for(text),)))


def _is_edit(command: shell.Command) -> bool:
    if (
        command.assignments
        or not command.words
        or not all(word.literal and word.bare[:1] != "~" for word in command.words)
    ):
        return False
    return command.argv[0] in _EDITING or (command.argv[0] == "sed" and is_simple_substitution(command.argv))


def _hidden_removals(script: shell.Script, permissions: Sequence[Permission], session: Session) -> Iterator[Verdict]:
    """`rm` is the one program that is looked for inside `bash -c`."""
    for command in script.commands:
        program, *arguments = [word.value for word in innermost(command.words)] or [""]
        if (
            paths.base_name(program) not in shell.SHELLS
            or len(arguments) < 2
            or not re.fullmatch(r"-\w*c", arguments[0])
        ):
            continue
        for inner in shell.parse(arguments[1]).commands:
            words = innermost(inner.words)
            yield from critical_removals(words, session)
            denies = [rule for rule in _matching(inner, permissions) if rule.decision == "deny"]
            if denies and words and paths.base_name(words[0].value) in ("rm", "rmdir"):
                reason = (
                    f"the nested script removes files, which {quoted(denies[0].text)} denies, so it asks in every mode"
                )
                yield Verdict(Check(inner.text, "ask", reason, denies[0]), Hold.FIRM)
