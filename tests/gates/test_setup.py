import json

import pytest

from inspector.gates import predict, read_setup
from inspector.model.calls import Input
from inspector.model.case import Case
from inspector.readers import read


def setup_of(*files, **options):
    inputs = {"permissions": tuple(Input(name, text) for name, text in files)}
    return read_setup(Case("inspect", inputs, {f"gate-{name}": value for name, value in options.items()}))


def test_no_config_means_no_setup():
    assert setup_of() is None
    assert setup_of(("permissions", " \n")) is None


@pytest.mark.parametrize(
    ("name", "text", "key", "scope"),
    [
        ("permissions", '{"permissions": {"allow": [', "claude-code", "project"),
        ("permissions", '{"hooks": {}}', "claude-code", "project"),
        ("permissions", '{"permission": "ask"}', "opencode", "project"),
        ("permissions", 'prefix_rule(["a"])', "codex", "user"),
        ("permissions", 'sandbox_mode = "read-only"', "codex", "user"),
        ("permissions", "- id: approval", "dsh", "user"),
        ("settings.local.json", "{}", "claude-code", "local"),
        ("managed-settings.json", "{}", "claude-code", "managed"),
        ("/Users/kim/.claude/settings.json", "{}", "claude-code", "user"),
        ("opencode.json", '{"permissions": {}}', "opencode", "project"),
        ("shop/.codex/config.toml", "#", "codex", "project"),
    ],
)
def test_harness_and_scope_are_recognised(name, text, key, scope):
    (given,) = setup_of((name, text)).given
    assert (given.harness, given.config.scope, given.scope_guessed) == (key, scope, True)


def test_two_files_of_one_name_have_a_scope_each():
    setup = setup_of(("settings.json", "{}"), ("settings.json", "{}"), **{"scope:settings.json#2": "user"})
    assert [one.config.scope for one in setup.given] == ["project", "user"]


@pytest.mark.parametrize(
    ("text", "options"),
    [("hello", {}), ("{}", {"cwd": "shop"}), ("{}", {"mode": "never"}), ("{}" + " " * 2**20, {})],
    ids=["unrecognised", "relative folder", "another harness's mode", "too large"],
)
def test_unusable_input_is_named_and_never_allows(harness, text, options):
    setup = setup_of(("permissions", text), **options)
    assert [finding.code for finding in setup.remarks.findings] == ["unusable-gate-input"]
    assert predict(harness.call("Bash", {"command": "ls"}), setup).decision == "unknown"


def test_a_log_s_folder_mode_and_harness_are_used(harness):
    setup = setup_of(("settings.json", "{}"))

    def decision(**recorded):
        return predict(harness.call("Write", {"file_path": "/srv/a/b.txt"}, **recorded), setup).decision

    assert decision(cwd="/srv/a", permission_mode="acceptEdits") == "allow"
    assert decision(cwd="/srv/c", permission_mode="acceptEdits") == "ask"
    assert decision(cwd="C:\\a", permission_mode="acceptEdits") == "unknown"
    assert decision(cwd="/srv/a", harness="codex") == "unknown"


@pytest.mark.parametrize(
    ("cwd", "path", "decision"),
    [
        (None, "a.txt", "allow"),
        (None, "/home/kim/app/.env", "unknown"),
        (None, "/home/kim/id.key", "unknown"),
        ("/srv/app", "/home/kim/id.key", "unknown"),
        ("/home/kim/app", "/home/kim/id.key", "deny"),
    ],
)
def test_a_folder_that_matters_is_not_assumed(harness, cwd, path, decision):
    rules = {"permissions": {"allow": ["Read"], "deny": ["Read(.env)", "Read(~/*.key)"]}}
    assert harness("claude-code", {"user/a.json": rules}, cwd=cwd).decide("Read", file_path=path) == decision


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "Bash", "arguments": "[]"}',
        '{"name": "Bash", "arguments": "{\\"command\\": "}',
        '{"name": "Bash", "arguments": {"command": 1}}',
    ],
)
def test_a_call_that_cannot_reach_the_gate_is_unknown(text):
    (call,) = read([Input("call", text)]).calls
    assert predict(call, setup_of(harness="claude-code")).decision == "unknown"


@pytest.mark.parametrize("key", ["claude-code", "codex", "opencode", "dsh"])
def test_decisions_observed_from_the_real_programs(harness, shared_data, key):
    wrong = []
    for line in (shared_data / "gates" / f"{key}.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        configs = {f"{one['scope']}/{one['name']}": one["text"] for one in case["config"]}
        options = {name: case.get(name) for name in ("mode", "agent", "cwd", "home")}
        call = harness.call(case["call"]["name"], case["call"]["arguments"], case.get("tool_annotations"))
        if predict(call, harness(key, configs, case.get("hook_output"), **options).setup).decision != case["decision"]:
            wrong.append(case["id"])
    assert wrong == []


def test_two_configs_pasted_together_are_not_taken_for_one_broken_file(harness):
    gate = harness("claude-code", {"permissions": '{"permissions": {"deny": ["Bash(ls)"]}}\n{"permissions": {}}'})
    assert gate.run("ls") == "unknown"
