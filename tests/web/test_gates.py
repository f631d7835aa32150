import json

from flask import g

from inspector.model.case import Case
from inspector.readers import read
from inspector.web.app import create_app
from inspector.web.gates import EXAMPLE, render_gate


def rendered(case, *, static=False):
    calls = read(case.box("call")).calls if case.box("call") else [None]
    with create_app().test_request_context():
        g.exporting = static
        return render_gate(case, calls[0], static=static)


def test_an_export_holds_the_whole_answer_and_no_control():
    page = rendered(EXAMPLE, static=True)
    for text in ("OpenCode denies this call", ">line 7<", "git -C . push origin main", "Four gates", "Assumed"):
        assert text in page
    assert "<button" not in page
    assert "<select" not in page


def test_with_no_config_the_four_defaults_are_shown():
    page = rendered(Case("inspect", {"call": EXAMPLE.box("call")}))
    assert page.count("its defaults") == 4


def test_a_config_alone_is_reviewed():
    page = rendered(Case("inspect", {"permissions": EXAMPLE.box("permissions")}))
    assert "OpenCode config: no problem found, and 1 deny rule that a respelling gets past." in page


def test_the_user_s_text_stays_text():
    command = "make '<img src=x>'"
    call, config = (
        {"name": "Bash", "arguments": {"command": command}},
        {"permissions": {"deny": [f"Bash({command})", "<img("]}},
    )
    page = rendered(Case.typed("inspect", {"call": json.dumps(call), "permissions": json.dumps(config)}))
    assert "&lt;img src=x&gt;" in page
    assert "<img" not in page
