"""A diagnosis in one sentence for a person, and as a short error for the model."""

import json
from collections.abc import Sequence

from inspector.diagnosis.arguments import Checked
from inspector.diagnosis.record import recorded_stop
from inspector.model.calls import Call, Tool
from inspector.model.diagnoses import Step
from inspector.model.findings import Finding, Fix, Hop
from inspector.model.wording import counted
from inspector.schema.values import ticked

_ERRORS = {Hop.EMIT: "unknown_tool", Hop.PARSE: "invalid_json", Hop.VALIDATE: "invalid_arguments"}
# Faults of the record, of the server or of our own limits, which the model can do nothing about.
_NOT_FOR_THE_MODEL = ("recorded-failure", "could-not-decide")
_MOST_TOLD = 10


def verdict(
    call: Call, tool: Tool | None, steps: Sequence[Step], findings: Sequence[Finding], checked: Checked, fix: Fix | None
) -> str:
    name = call.name or (tool.name if tool and call.name is None else None)
    subject = ticked(name) if name else "The call"
    failed = next((step for step in steps if step.state == "failed"), None)
    sentence = _failure(subject, call, failed, checked, fix) if failed else _no_failure(subject, steps, findings)
    if any(finding.code == "let-through" for finding in findings):
        sentence = sentence.rstrip(".") + (" The" if sentence.endswith("?") else "; the") + " harness let it through"
    return sentence[0].upper() + sentence[1:] + ("" if sentence.endswith((".", "?", "…")) else ".")


def _failure(subject: str, call: Call, step: Step, checked: Checked, fix: Fix | None) -> str:
    reason = f": {call.result.reason}" if call.result and call.result.reason else ""
    is_recorded = step.hop is recorded_stop(call.result)
    if step.hop is Hop.PRESENT:
        return f"{subject} cannot be checked: {step.detail}"
    if step is checked.parse and checked.cut_off:
        cause = f" by {ticked(call.cut_off_by)}" if call.cut_off_by else ""
        return f"{subject} was cut off{cause}: " + (
            "only its last brace is missing" if fix else "the rest cannot be known"
        )
    if step in (checked.parse, checked.validate):
        return f"{subject} fails {'parsing' if step is checked.parse else 'validation'}{_tally(checked, fix)}"
    if step.hop is Hop.EMIT and "is not a declared tool" in step.detail:
        return step.detail
    if step.hop is Hop.GATE:
        return f"{subject} was denied{reason}" if is_recorded else f"{subject} would be stopped: {step.detail}"
    if step.hop is Hop.EXECUTE and is_recorded and call.result:
        return f"{subject} {'failed when it ran' if call.result.stopped_at else 'returned an error'}{reason}"
    return f"{subject} fails at {step.hop}{', by the record' if is_recorded else ''}: {step.detail}"


def _tally(checked: Checked, fix: Fix | None) -> str:
    if not checked.problems:
        return ", and we could not decide where"
    is_single = checked.problems == "1 problem"
    if fix:
        how = "fixable" if is_single else "all fixable"
    elif checked.unfixable and not is_single and checked.problems[0].isdigit():
        how = f"{checked.unfixable} with no evident fix"
    else:
        how = "with no evident fix"
    return f": {checked.problems}, {how}"


def _no_failure(subject: str, steps: Sequence[Step], findings: Sequence[Finding]) -> str:
    _, _, parse, validate, gate, execute, feedback = steps
    ran = execute.state == "passed"
    count = sum(finding.severity == "warning" for finding in findings if finding.hop is not Hop.PRESENT)
    if validate.state != "passed":
        done = "ran" if ran else "parses" if parse.state == "passed" else "was read"
        if validate.state == "undecided":
            return (
                f"{subject} {done}, but we could not decide whether it is valid: {validate.detail.partition(': ')[2]}"
            )
        return f"{subject} {done}, but was not validated: {validate.detail}"
    sentence = f"{subject} is valid" + (" and ran" if ran else "")
    if count:
        sentence += f", with {counted(count, 'warning')}"
    if gate.state == "undecided":
        return f"{sentence}; {gate.detail}"
    if not ran:
        return f"{sentence}; the input does not show whether it {'worked' if feedback.state == 'passed' else 'ran'}"
    return sentence if feedback.state == "passed" else f"{sentence}; its result was not checked ({feedback.detail})"


def reply(call: Call, tool: Tool | None, findings: Sequence[Finding], checked: Checked) -> str | None:
    """None unless the fault is the model's own."""
    errors = [
        finding
        for finding in findings
        if finding.severity == "error" and finding.hop in _ERRORS and finding.code not in _NOT_FOR_THE_MODEL
        if finding not in call.findings
    ]
    if not errors:
        return None
    problems = [
        {"path": error.pointer, "problem": error.message} if error.pointer else {"problem": error.message}
        for error in errors[:_MOST_TOLD]
    ]
    if checked.cut_off:
        problems = [{"problem": "the arguments were cut off before their end"}]
    name = call.name or (tool.name if tool else None)
    body = {
        "error": "arguments_cut_off" if checked.cut_off else _ERRORS[errors[0].hop or Hop.VALIDATE],
        **({"tool": name} if name else {}),
        "problems": problems,
        **({"more_problems": True} if len(errors) > _MOST_TOLD else {}),
        "next": "Send the call again, with less in it." if checked.cut_off else "Correct the call and send it again.",
    }
    return json.dumps(body, ensure_ascii=False, indent=2).encode("utf-8", "backslashreplace").decode("utf-8")
