import json
import subprocess
import sys

import pytest


@pytest.fixture
def gate(tmp_path):
    def run(*words, command="git push", config='{"permissions": {\n"deny": ["Bash(git push *)"]}}'):
        call = {"name": "Bash", "arguments": {"command": command}}
        (tmp_path / "call.json").write_text(json.dumps(call), encoding="utf-8")
        (tmp_path / "settings.json").write_text(config, encoding="utf-8")
        line = [sys.executable, "-m", "inspector", "gate", "call.json", *words]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)

    return run


def test_json_gives_the_rule_with_its_file_and_line(gate):
    done = gate("--config", "user=settings.json", "--json")
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["decision"], answer["harness"]) == (1, "deny", "claude-code")
    assert [step["rule"] for step in answer["steps"]] == [
        {"text": "Bash(git push *)", "file": "settings.json", "line": 2}
    ]
    assert {"command": "git -C . push", "decision": "ask"} in answer["respellings"]


def test_a_broken_config_gets_the_harness_s_decision_and_a_finding(gate):
    done = gate("--config", "user=settings.json", command="ls", config='{"permissions":\n{"deny": ["Bash"],}}')
    assert done.returncode == 0
    assert done.stdout.startswith("Claude Code allows this call")
    assert "error[malformed-permission-config]" in done.stdout
    assert "settings.json:2:18" in done.stdout


def test_an_ask_comes_with_a_rule_and_the_user_s_text_stays_text(gate):
    assert '{"permissions": {"allow": ["Bash(git push)"]}}' in gate("--harness", "claude-code").stdout
    assert "\x1b" not in gate("--harness", "claude-code", command="make '\x1b[2J'").stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "name the harness"),
        (("--config", "settings.json"), "write SCOPE=FILE"),
        (("--harness", "codex", "--mode", "plan"), "`plan` is not a mode"),
    ],
)
def test_wrong_usage(gate, words, message):
    done = gate(*words)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
