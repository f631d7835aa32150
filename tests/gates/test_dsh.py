import pytest

MOUNT = '- insert:\n  - {id: hooks, name: "@deepseek-ai/dsh-hooks-claude-code", config: {configPath: /a/hooks.json}}'
ASKS = {
    "exit_code": 0,
    "stdout": '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}',
}
BLOCKS = {"exit_code": 2, "stdout": ""}


@pytest.fixture
def dsh(harness):
    return lambda patch="[]", **more: harness("dsh", {"user/cordis.patch.yml": patch}, **more)


@pytest.fixture
def hooked(harness):
    def make(matchers, output, patch=MOUNT, **more):
        groups = [{"matcher": matcher, "hooks": [{"type": "command", "command": "x"}]} for matcher in matchers]
        files = {"user/cordis.patch.yml": patch, "project/hooks.json": {"hooks": {"PreToolUse": groups}}}
        return harness("dsh", files, output, **more)

    return make


@pytest.mark.parametrize(
    ("mode", "decisions"),
    [("read-only", "deny deny deny"), (None, "allow allow deny"), ("danger-full-access", "allow allow allow")],
)
def test_file_sandbox(dsh, mode, decisions):
    gate = dsh(mode=mode)
    assert [gate.decide("write", file_path=path) for path in (".git/a", "/tmp/a", "../a")] == decisions.split()
    assert [gate.decide("read", file_path="/etc/a"), gate.run("rm -rf a")] == ["allow", "allow"]


@pytest.mark.parametrize(
    ("wanted", "why", "decision"),
    [
        ("danger-full-access", "Needed.", "ask"),
        ("danger-full-access", " ", "deny"),
        ("workspace-write", None, "allow"),
        ("read-only", "Needed.", "deny"),
        (None, "Needed.", "deny"),
    ],
)
def test_escalation(dsh, wanted, why, decision):
    assert dsh().run("ls", sandbox_permissions=wanted, justification=why) == decision


def test_a_preset_beats_the_variable_and_never_refuses_every_ask(dsh):
    patch = "- id: permission\n  config: {defaultPreset: ci, presets: {ci: {sandbox: read-only, approval: never}}}"
    gate = dsh(patch, mode="danger-full-access")
    assert gate.run("ls", sandbox_permissions="workspace-write", justification="Needed.") == "deny"


def test_a_row_s_config_is_replaced_whole(dsh):
    gate = dsh("- id: sandbox-policy\n  config: {}")
    assert (gate.decide("write", file_path="a"), gate.findings) == ("deny", [("ignored-permission-config", 1)])


def test_disabled_rows_and_ptc(dsh):
    assert dsh("- {id: tool-bash, disabled: true}").run("ls") == "deny"
    gate = dsh("- {id: tools, config: {mode: ptc}}")
    inner = gate.call("bash", {"command": "ls"}, parent="call_1")
    assert [gate.run("ls"), gate.decide("run_code", code="1"), gate.setup.decide(inner).decision] == [
        "deny",
        "allow",
        "allow",
    ]


def test_hooks(hooked):
    assert hooked(["^ba"], BLOCKS).run("ls") == "deny"
    assert hooked(["read", "*"], [BLOCKS, ASKS]).run("ls") == "ask"
    assert hooked(["*"], ASKS, mode="danger-full-access").run("ls") == "deny"
    assert hooked(["*"], None).run("ls") == "unknown"
    assert hooked(["(?<=a)+\\1"], BLOCKS).run("ls") == "unknown"


def test_hooks_that_never_run(hooked):
    miscased, unmounted = hooked(["Bash"], BLOCKS), hooked(["*"], BLOCKS, patch="[]")
    assert [miscased.run("ls"), unmounted.run("ls")] == ["allow", "allow"]
    assert miscased.findings == [("ignored-permission-config", 5), ("hook-plugin-not-shipped", 2)]
    assert unmounted.findings == [("ignored-permission-config", 1)]


@pytest.mark.parametrize(
    "patch",
    [
        "- id: sandbox-policy\n  config: {mode: !!js process.env.MODE}",
        "- id: sandbox-policy\n  config: !!python/object/apply:os.getcwd []",
        "- insert: [{id: guard, name: team-guard}]",
        "- id: [",
        "- &a [*a]",
        "- &a0 [x]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40)),
        MOUNT,
    ],
)
def test_code_plugins_and_unreadable_yaml_are_unknown(dsh, patch):
    assert dsh(patch).run("ls") == "unknown"


@pytest.mark.parametrize(
    ("entry", "decision"),
    [
        ("{id: sandbox-policy, config: null}", "deny"),
        ("{id: sandbox-policy, config: read-only}", "unknown"),
        ("{id: sandbox-policy, name: other, config: {mode: read-only}}", "allow"),
        ("{id: sandbox-policy, name: '@deepseek-ai/dsh-sandbox-policy', config: {mode: read-only}}", "deny"),
        ("{config: {mode: read-only}}", "allow"),
    ],
)
def test_odd_entries(dsh, entry, decision):
    assert dsh(f"- {entry}").decide("write", file_path="a") == decision


def test_a_blank_justification_and_a_mode_that_cannot_be_asked_for(dsh):
    assert dsh().run("ls", justification="") == "allow"
    assert dsh(mode="read-only").run("ls", sandbox_permissions="read-only", justification="Needed.") == "deny"


def test_an_mcp_server_must_be_mounted(dsh):
    row = '{id: db, name: "@deepseek-ai/dsh-mcp-client", config: {serverName: db, transport: stdio, command: db}}'
    patch = f"- insert: [{row}]\n"
    assert [dsh(patch).decide(name) for name in ("mcp__db__get", "mcp__other__get")] == ["allow", "unknown"]
    assert dsh(patch + "- {id: db, config: {serverName: db}}").decide("mcp__db__get") == "unknown"


@pytest.mark.parametrize(("kind", "decision"), [("command", "deny"), ("prompt", "allow")])
def test_a_hooks_file_may_be_the_bare_events_and_only_commands_run(harness, kind, decision):
    events = {"PreToolUse": [{"hooks": [{"type": kind, "command": "x"}]}]}
    assert harness("dsh", {"user/cordis.patch.yml": MOUNT, "project/hooks.json": events}, BLOCKS).run("ls") == decision
