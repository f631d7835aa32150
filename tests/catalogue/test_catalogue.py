import ast
import re
from collections import Counter
from pathlib import Path

import pytest

from inspector.catalogue import BOX_TITLES, entries
from inspector.catalogue.markdown import catalogue_markdown
from inspector.drift import review_drift
from inspector.model.case import BOXES
from inspector.readers import read
from inspector.web.app import create_app
from inspector.web.cases import case_json

ROOT = Path(__file__).parents[2]
ENTRIES = entries()
CODE = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")


@pytest.fixture(scope="module")
def client():
    return create_app().test_client()


def drift_codes(case):
    calls = read(case.box("calls")) if case.box("calls") else None
    report = review_drift(read((), case.box("old")), read((), case.box("new")), calls)
    changes = [*report.server, *(change for tool in report.tools for change in tool.changes)]
    return {item.code for item in (*changes, *report.findings)}


@pytest.mark.parametrize("entry", [entry for entry in ENTRIES if entry.example], ids=lambda entry: entry.code)
def test_an_example_shows_its_finding(client, entry):
    case = entry.case
    assert entry.example.keys() <= set(BOXES[case.view])
    answer = client.post(f"/{case.view}", json={"case": case_json(case)})
    assert answer.status_code == 200
    shown = set(re.findall(r'href="/findings#([\w-]+)"', answer.text))
    assert entry.code in (drift_codes(case) if case.view == "drift" else shown)


def codes_in_source():
    """Every string that is passed as, or assigned to, something named `code`."""
    trees = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_text(encoding="utf-8"))
        for path in (ROOT / "inspector").rglob("*.py")
    }
    takers = {module: dict(_takers_of_codes(tree)) for module, tree in trees.items()}
    methods = {name: at for found in takers.values() for name, at in found.items() if name.islower() and name[0] != "_"}
    for module, tree in trees.items():
        imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
        known = methods | {name: at for node in imports for name, at in takers.get(node.module, {}).items()}
        for node in ast.walk(tree):
            for value in _given_as_code(node, known | takers[module]):
                yield from _strings(value)


def _takers_of_codes(tree):
    for node in ast.walk(tree):
        names = []
        if isinstance(node, ast.FunctionDef):
            names = [argument.arg for argument in node.args.args if argument.arg != "self"]
        elif isinstance(node, ast.ClassDef):
            names = [field.target.id for field in node.body if isinstance(field, ast.AnnAssign)]
        if "code" in names and len(names) > 1:
            yield node.name, names.index("code")


def _given_as_code(node, takers):
    if isinstance(node, ast.Call):
        yield from (keyword.value for keyword in node.keywords if keyword.arg == "code")
        position = takers.get(getattr(node.func, "id", None) or getattr(node.func, "attr", None))
        yield from (
            [] if position is None or len(node.args) + len(node.keywords) < 2 else node.args[position : position + 1]
        )
    elif isinstance(node, ast.Assign):
        target, value = node.targets[0], node.value
        both_tuples = isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)
        pairs = zip(target.elts, value.elts, strict=False) if both_tuples else [(target, value)]
        yield from (given for name, given in pairs if re.fullmatch(r"code|\w*CODES?", getattr(name, "id", "")))


def _strings(value):
    if isinstance(value, ast.IfExp):
        yield from (*_strings(value.body), *_strings(value.orelse))
    elif isinstance(value, ast.Dict):
        yield from (code for member in value.values for code in _strings(member))
    elif isinstance(value, ast.Call) and getattr(value.func, "attr", None) == "get":
        yield from (code for default in value.args[1:] for code in _strings(default))
    elif isinstance(value, ast.Constant) and isinstance(value.value, str) and CODE.fullmatch(value.value):
        yield value.value


def test_every_code_in_the_source_has_an_entry():
    found = set(codes_in_source())
    assert {"open-object", "stringified-value", "tool-added"} <= found
    assert sorted(found - {entry.code for entry in ENTRIES}) == []


def test_a_code_has_one_entry():
    assert [code for code, count in Counter(entry.code for entry in ENTRIES).items() if count > 1] == []


def test_an_entry_has_an_example_or_else_an_illustration():
    assert [entry.code for entry in ENTRIES if bool(entry.example) == bool(entry.illustration)] == []
    assert BOX_TITLES.keys() == {box for boxes in BOXES.values() for box in boxes}


def test_the_page_has_an_anchor_for_each_code(client):
    assert re.findall(r'<section id="([^"]+)"', client.get("/findings").text) == [entry.code for entry in ENTRIES]
    assert client.get("/findings/no-such-code/example").status_code == 404


def test_the_doc_is_current():
    written = (ROOT / "docs" / "findings.md").read_text(encoding="utf-8")
    assert written == catalogue_markdown(), "run: python -m inspector.catalogue > docs/findings.md"
