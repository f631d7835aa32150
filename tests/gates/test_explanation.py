import json

import pytest

from inspector.gates.explanation import four_gates, review_configs

GIT = {"permission": {"bash": {"git *": "allow", "git push *": "deny"}}}


def test_respellings_are_those_that_each_harness_misses(harness):
    def escapes(key, name, config):
        (gap,) = harness(key, {name: config}).shell("ls && git push").gaps
        return {escape.command: escape.decision for escape in gap.escapes}

    assert escapes(
        "claude-code", "user/a.json", {"permissions": {"allow": ["Bash(git *)"], "deny": ["Bash(git push *)"]}}
    ) == {
        "git -C . push": "allow",
        "bash -c 'git push'": "ask",
    }
    assert escapes("opencode", "user/a.json", GIT)["git -C . push"] == "allow"
    in_codex = escapes("codex", "user/a.rules", 'prefix_rule(["git", "push"], "forbidden")')
    assert in_codex["git push 2>&1"] == "allow"
    assert "/usr/bin/git push" not in in_codex


def test_a_config_alone_is_tried_against_its_own_denies(harness):
    (review,) = review_configs(harness("opencode", {"user/a.json": GIT}).setup)
    assert [(gap.rule.place.line, gap.escapes[0].command) for gap in review.gaps] == [(5, "git -C . push")]


@pytest.mark.parametrize(
    ("name", "arguments", "rules"),
    [
        ("Bash", {"command": "ls && make a > b.log"}, ["Bash(make a)", "Edit(/b.log)"]),
        ("Bash", {"command": "make $(ls)"}, ["Bash(make $(ls))"]),
        ("Write", {"file_path": "app/[id].js"}, ["Edit(/app/[[]id].js)"]),
        ("Read", {"file_path": "/etc/hosts"}, ["Read(//etc/hosts)"]),
        ("WebFetch", {"url": "https://a.test/b"}, ["WebFetch(domain:a.test)"]),
        ("mcp__a__b", {}, ["mcp__a__b"]),
    ],
)
def test_the_narrowest_claude_code_rule(harness, name, arguments, rules):
    proposal = harness("claude-code").explain(name, **arguments).proposal
    assert json.loads(proposal.config.text) == {"permissions": {"allow": rules}}


def test_nothing_is_offered_where_no_allow_rule_would_work(harness):
    gate = harness("claude-code", {"user/a.json": {"permissions": {"ask": ["Bash(make *)"]}}})
    assert gate.shell("make && pip").proposal is None
    assert gate.explain("Write", file_path=".git/config").proposal is None


def test_an_opencode_rule_does_not_loosen_anything_else(harness):
    proposal = (
        harness("opencode", {"project/opencode.json": {"permission": {"bash": "ask", "edit": "ask"}}})
        .shell("rm *.o")
        .proposal
    )
    assert json.loads(proposal.config.text) == {"permission": {"bash": {"*": "ask", "rm ?.o": "allow"}}}


def test_codex_proposals(harness):
    gate = harness("codex", {"user/config.toml": 'sandbox_mode = "workspace-write"'})
    assert gate.shell("rm -f a").proposal.config.text == 'prefix_rule(pattern=["rm", "-f", "a"], decision="allow")'
    patch = "*** Begin Patch\n*** Delete File: /srv/a/b\n*** End Patch"
    assert gate.explain("apply_patch", input=patch).proposal.config.text.endswith('writable_roots = ["/srv/a"]')


def test_four_gates_translates_the_call(harness):
    def columns(name, **arguments):
        found = four_gates(harness.call(name, arguments), harness(None).setup)
        return [(column.request.name, column.ruling.decision) for column in found]

    assert columns("Read", file_path=".env") == [
        ("Read", "allow"),
        ("exec_command", "allow"),
        ("read", "ask"),
        ("read", "allow"),
    ]
    assert columns("write", filePath="../a") == [
        ("Write", "ask"),
        ("apply_patch", "ask"),
        ("write", "ask"),
        ("write", "deny"),
    ]
    assert [decision for _, decision in columns("exec_command", cmd="rm -f a")] == ["ask", "ask", "allow", "allow"]
    assert columns("run_tests", suite="unit") == []
