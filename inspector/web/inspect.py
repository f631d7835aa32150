"""The Inspect view: a call's diagnosis, a run's list, a review of definitions, or formatted JSON."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Blueprint, render_template
from markupsafe import Markup

from inspector.gates import read_setup
from inspector.inspection import Inspection, Progress, read_case, run_verdict
from inspector.model.calls import Reading
from inspector.model.case import Case
from inspector.syntax.formatting import compact, escaped, pretty
from inspector.web.call_detail import render_call
from inspector.web.call_list import CallList, filtered
from inspector.web.cases import posted_case, posted_values
from inspector.web.examples import EXAMPLES
from inspector.web.gates import render_gate
from inspector.web.lint import render_review
from inspector.web.workspace import workspace

blueprint = Blueprint("inspect", __name__)

_DOCUMENTS_SHOWN = 20
_PROBLEMS_REPORTED = 20
_COPIED_INLINE = 100_000
_STYLES = {"pretty": pretty, "compact": compact, "escaped": escaped}


@blueprint.post("/inspect")
def inspect() -> str:
    case = posted_case()
    seen = {seen.source: seen for seen in inspection_of(case).reading.seen}
    return render_template("inspect/answer.html", result=render_inspect(case), case=case, seen=seen, **_configs(case))


@blueprint.post("/inspect/copy")
def copy() -> str:
    """JSON that is too large to sit in the page three times over."""
    style = str(posted_values().get("style"))
    text = _formatted(inspection_of(posted_case()).reading, style if style in _STYLES else "pretty")
    return render_template("_copied.html", text=text)


@blueprint.app_template_global()
def inspect_examples() -> dict[tuple[str, str], Case]:
    return EXAMPLES


def render_inspect(case: Case, *, static: bool = False) -> Markup:
    """The result of `case`. With `static`, for a report that has no script or server behind it."""
    inspection = inspection_of(case)
    reading = inspection.reading
    if shows_review(case, reading):
        return _review(case, reading, static)
    if reading.calls:
        return _calls(case, inspection, static)
    if reading.other_json and not reading.provider_errors:
        small = sum(len(passage.text) for passage in reading.other_json) <= _COPIED_INLINE
        copies = {style: _formatted(reading, style) if small else None for style in _STYLES}
        return _render("json", reading=reading, shown=reading.other_json[:_DOCUMENTS_SHOWN], copies=copies)
    if case.box("call") or case.box("tools"):
        return _render("nothing", reading=reading)
    if case.box("permissions"):
        return render_gate(case, None, static=static)
    return _render("empty")


def shows_review(case: Case, reading: Reading) -> bool:
    """Definitions are reviewed when there is no call, or when a provider refused the request that holds them."""
    refused = reading.provider_errors and "call" not in case.options
    unread = any(finding.code == "notation-not-read" for finding in reading.findings)  # a review would bury that
    return bool(reading.tool_lists and (refused or not (reading.calls or unread)))


def inspection_of(case: Case) -> Inspection:
    space, inputs = workspace(), (case.box("call"), case.box("tools"))
    choices = sorted(item for item in case.options.items() if item[0] == "tool" or item[0].startswith("gate-"))

    def inspect_now() -> Inspection:
        with _progress(case) as progress:
            reading = space.remembered(("reading", inputs), lambda: read_case(case, progress))
            return Inspection(case, reading, space.bounded, progress)

    return space.remembered(("inspection", inputs, case.box("permissions"), case.box("hook"), *choices), inspect_now)


def call_list_of(case: Case, inspection: Inspection) -> CallList | None:
    """The list that the page shows for `case`, with its open call. None for a lone call."""
    run, options = inspection.run, case.options
    if run is None:
        return None
    key = ("filter", inspection, options.get("show"), options.get("search"))
    kept = workspace().remembered(key, lambda: filtered(inspection.reading.calls, run, options))
    number = options.get("call", "")
    return CallList(inspection, run, kept, int(number) - 1 if number.isdecimal() and len(number) < 12 else None)


def _calls(case: Case, inspection: Inspection, static: bool) -> Markup:
    listing, run = call_list_of(case, inspection), inspection.run
    selected = listing.selected if listing else 0
    detail = "" if selected is None else render_call(case, inspection.diagnose(selected), static=static)
    return _render(
        "calls",
        reading=inspection.reading,
        run=run,
        verdict=run and run_verdict(run),
        listing=listing,
        detail=detail,
        others=_other_problems(case, inspection, selected) if static else (),
        options=case.options,
        static=static,
    )


def _configs(case: Case) -> dict[str, object]:
    """A broken config can turn a deny into an allow, so its first error shows whichever tab is open."""
    if not case.box("permissions") or (setup := read_setup(case)) is None:
        return {}
    gates = [setup.gates[key] for key in setup.harnesses]
    remarks = (setup.remarks, *(gate.remarks(setup.session(gate, None)) for gate in gates))
    errors = (finding for each in remarks for finding in each.findings if finding.severity == "error")
    return {"gates": gates, "config_error": next(errors, None)}


def _other_problems(case: Case, inspection: Inspection, selected: int | None) -> Iterator[tuple[int, str, Markup]]:
    """A report's reader cannot open a call from the list, so the first call of each problem comes with it."""
    problems = inspection.run.problems if inspection.run else ()
    firsts = [problem.calls[0] for problem in problems[:_PROBLEMS_REPORTED] if selected not in problem.calls]
    for index in sorted(firsts):
        diagnosis = inspection.diagnose(index)
        yield index + 1, diagnosis.verdict, render_call(case, diagnosis, static=True)


def _review(case: Case, reading: Reading, static: bool) -> Markup:
    return _render("review", reading=reading, review=render_review(case, reading, static=static))


def _formatted(reading: Reading, style: str) -> str:
    return "\n".join(_STYLES[style](passage.text) for passage in reading.other_json)


def _render(template: str, **values: object) -> Markup:
    return Markup(render_template(f"inspect/{template}.html", **values))


@contextmanager
def _progress(case: Case) -> Iterator[Progress]:
    under_way, key = workspace().progress, case.box("call")
    try:
        yield lambda label, fraction: under_way.__setitem__(key, (label, fraction))
    finally:
        under_way.pop(key, None)
