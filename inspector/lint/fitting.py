"""Rewrites definitions for a provider, and puts the result to our own review and drift review."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from inspector.drift import compare_tools
from inspector.drift.report import ToolDrift
from inspector.lint.judging import subject_of, written_for
from inspector.lint.mending import mend
from inspector.lint.mends.names import with_digest
from inspector.lint.providers import PROVIDERS
from inspector.lint.report import Review
from inspector.lint.review import review_tools
from inspector.lint.rules import Provider, named
from inspector.lint.subject import value_at
from inspector.lint.wrappers import OWN_FIELDS, wrap, wrap_list
from inspector.model.calls import Input, Tool
from inspector.model.findings import Finding, Hop
from inspector.model.limits import Bounded, Undecided, unbounded
from inspector.model.values import Json
from inspector.readers import read
from inspector.syntax.strict import load

_PLACEHOLDER_NAME = "my_tool"
_CORE_FIELDS = frozenset({"name", "description", "type"})


@dataclass(frozen=True, slots=True)
class FittedTool:
    original: Tool
    text: str | None  # the rewritten definition, as JSON; None if it has no counterpart there
    edits: tuple[str, ...]
    unexpressed: tuple[Finding, ...]  # what the provider would still refuse; pointers are in `text`
    drift: ToolDrift | None


@dataclass(frozen=True, slots=True)
class Fitting:
    provider: str
    text: str  # the whole list in the provider's wrapper, or the one definition if that came alone
    tools: tuple[FittedTool, ...]
    unexpressed: tuple[Finding, ...]  # of the list as a whole

    @property
    def passes(self) -> bool:
        return not self.unexpressed and not any(tool.unexpressed for tool in self.tools)


def fit(tools: Sequence[Tool], provider_id: str, *, bounded: Bounded = unbounded) -> Fitting:
    provider = PROVIDERS[provider_id]
    kept = [tool for tool in tools if _has_counterpart(tool, provider)]
    rewrites = {tool: _rewrite(tool, provider, bounded) for tool in kept}
    _part_names(rewrites)
    definitions = [
        wrap(provider.family, body, tool.shape) if _is_function(tool) else tool.definition
        for tool, (body, _) in rewrites.items()
    ]
    whole = wrap_list(provider.family, definitions)
    review = review_tools(read((), [Input("rewritten", json.dumps(whole))]), provider_id, bounded=bounded)
    results = dict(zip(kept, zip(definitions, review.tools, strict=True), strict=True))
    fitted = []
    for tool in tools:
        if tool not in results:
            message = f"Only its own provider knows this kind of tool, so it is left out for {provider.title}"
            fitted.append(FittedTool(tool, None, (), (Finding("cannot-express", "error", Hop.PRESENT, message),), None))
            continue
        definition, reviewed = results[tool]
        refused = tuple(_unexpressed(finding) for finding in reviewed.findings if finding.severity == "error")
        drift = compare_tools(tool, reviewed.tool, bounded=bounded)
        fitted.append(FittedTool(tool, _text(definition), tuple(rewrites[tool][1]), refused, drift))
    alone = len(tools) == len(kept) == 1 and not tools[0].path
    return Fitting(provider_id, _text(definitions[0] if alone else whole), tuple(fitted), _of_request(review))


def _of_request(review: Review) -> tuple[Finding, ...]:
    return tuple(_unexpressed(finding) for finding in review.findings if finding.severity == "error")


def _text(value: Json) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def _is_function(tool: Tool) -> bool:
    """Not a provider's own tool, nor one of OpenAI's that take free text."""
    free_text = tool.shape.startswith("openai") and value_at(tool.definition, ("type",)) == "custom"
    return not (tool.builtin or free_text)


def _has_counterpart(tool: Tool, provider: Provider) -> bool:
    return _is_function(tool) or written_for(tool) == provider.family


def _rewrite(tool: Tool, provider: Provider, bounded: Bounded) -> tuple[dict[str, Json], list[str]]:
    if not _is_function(tool):
        return {"name": tool.name}, []
    body, edits = _carried_over(tool, provider)
    try:
        body, mended = bounded(mend, body, provider.id)
    except Undecided as stop:
        mended = [f"Changed only the wrapper; could not decide: {stop}"]
    return body, edits + mended


def _carried_over(tool: Tool, provider: Provider) -> tuple[dict[str, Json], list[str]]:
    # Read again from the text, since the quick parse may have rounded a large integer.
    subject = replace(subject_of(tool), definition=load(tool.exact().text))
    written, edits = subject.body, []
    body = {"name": written.get("name") if isinstance(written.get("name"), str) else ""}
    if tool.shape == "schema":
        body["name"] = _PLACEHOLDER_NAME
        edits.append(f"Named the tool `{_PLACEHOLDER_NAME}`, since a bare schema has no name")
    if isinstance(written.get("description"), str):
        body["description"] = written["description"]
    translated = tool.schema != value_at(tool.definition, tool.schema_path or ())
    body["parameters"] = tool.schema if translated else subject.schema
    if body["parameters"] is None and provider.family in ("openai", "gemini") and not provider.always_strict:
        del body["parameters"]
    elif body["parameters"] is None:
        body["parameters"] = {"type": "object", "properties": {}}
    own = OWN_FIELDS[provider.family]
    carried = own if written_for(tool) in (provider.family, None) else own & {"strict"}
    body |= {key: value for key, value in written.items() if key in carried and value is not None}
    if provider.family == "mcp" and tool.output_schema is not None:
        body.setdefault("outputSchema", tool.output_schema)
    if provider.always_strict:
        body["strict"] = True
    schema_key = (tool.schema_path or ())[len(tool.body_path) :][:1]
    if dropped := [key for key in written if key not in {*body, *_CORE_FIELDS, *schema_key}]:
        edits.append(f"Left out {named(dropped)}, which {provider.title} has no place for")
    return body, edits


def _part_names(rewrites: dict[Tool, tuple[dict[str, Json], list[str]]]) -> None:
    """`a.b` must not become a second `a_b`. Tools that shared a name already are for their author to tell apart."""
    claims = Counter(name for name, _ in {(body["name"], tool.name) for tool, (body, _) in rewrites.items()})
    for tool, (body, edits) in rewrites.items():
        if claims[body["name"]] > 1 and body["name"] != tool.name:
            body["name"] = with_digest(body["name"], tool.name)
            edits.append(f"Renamed it again to `{body['name']}`, since another tool has that name")


_WHAT_TO_DO = {
    "open-object": "Declare its keys, take them as a list of key and value pairs, or leave strict mode off",
    "missing-type": "Strict mode cannot say “any value”: give it a type, take it as JSON text, or leave strict mode off",
    "recursive-schema": "Write it out to a fixed depth, or flatten it into a list with ids",
    "unsupported-ref": "Put what it refers to under `$defs`",
    "too-many-tools": "Offer fewer tools at a time",
    "request-too-complex": "Make fewer tools strict, or more parameters required",
    "schema-too-large": "Split the tool, or take a plain string where the enum is",
    "duplicate-tool-name": "Rename or remove one of them",
}


def _unexpressed(finding: Finding) -> Finding:
    advice = _WHAT_TO_DO.get(finding.code, "We cannot tell what was meant, so it is left as it is")
    return replace(finding, code="cannot-express", message=f"{finding.message}. {advice}", span=None, place=None)
