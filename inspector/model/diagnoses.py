"""What we conclude about a call."""

from dataclasses import dataclass
from typing import Literal

from inspector.model.calls import Call, Tool
from inspector.model.findings import Finding, Fix, Hop
from inspector.model.text import Passage

State = Literal["passed", "failed", "not-reached", "not-checked", "undecided"]
Decision = Literal["allow", "ask", "deny", "unknown"]


@dataclass(frozen=True, slots=True)
class GatePrediction:
    decision: Decision
    reason: str  # one line


@dataclass(frozen=True, slots=True)
class Step:
    hop: Hop
    state: State
    detail: str  # one line; for "not-checked", what would settle it


@dataclass(frozen=True, slots=True)
class Triage:
    """The quick answer that a list of calls needs. It names the same hop as the full diagnosis."""

    failed_hop: Hop | None
    cause: str = ""  # a few words, equal for failures that are one problem
    checked: bool = True  # False: its arguments met no schema, or we could not decide
    gate_differs: bool = False  # the predicted gate decision contradicts the recorded one


@dataclass(frozen=True, slots=True)
class Diagnosis:
    call: Call
    tool: Tool | None
    verdict: str  # one sentence
    steps: tuple[Step, ...]  # one for each hop
    findings: tuple[Finding, ...]  # spans are in `sent`
    sent: Passage  # the arguments, exactly as sent
    parses: bool  # `sent` is strict JSON
    arrived: str | None = None  # of a cut-off call: the members that came whole, as JSON
    fix: Fix | None = None
    reply: str | None = None  # a JSON error for the model, to stand as the tool's result
    candidates: tuple[str, ...] = ()  # for bare arguments: the tools they could go to, best fit first

    @property
    def failed_hop(self) -> Hop | None:
        return next((step.hop for step in self.steps if step.state == "failed"), None)
