import pytest

RULES = """\
prefix_rule(pattern=["make"])
prefix_rule(pattern=["git", ["push", "pull"]], decision="prompt", match=["git push x"], not_match=[["git"]])
prefix_rule(pattern=["curl"], decision="forbidden")
"""
WORKSPACE = 'sandbox_mode = "workspace-write"\n'
NEVER = f'approval_policy = "never"\n{WORKSPACE}'
ESCALATED = {"sandbox_permissions": "require_escalated", "justification": "Needs the network."}


@pytest.fixture
def codex(harness):
    return lambda toml=WORKSPACE, rules=RULES, **more: harness(
        "codex", {"user/config.toml": toml, "user/a.rules": rules}, **more
    )


def write(gate, path):
    return gate.decide("apply_patch", input=f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch")


def granular(sandbox, rules):
    switches = f"sandbox_approval = {sandbox}, rules = {rules}, mcp_elicitations = true"
    return f"approval_policy = {{ granular = {{ {switches} }} }}\n{WORKSPACE}"


@pytest.mark.parametrize(
    ("command", "on_request", "never"),
    [
        ("ls | wc", "allow", "allow"),
        ("make && git 'pull'", "ask", "deny"),
        ("ls; /usr/bin/curl x", "deny", "deny"),
        ("curl x 2>&1", "allow", "allow"),
        ("curl x?y", "allow", "allow"),
        ("curl 'x?y'", "deny", "deny"),
        ("env curl x", "allow", "allow"),
        ("rm -r a", "allow", "allow"),
        ("sudo env A=1 rm -rf $B", "ask", "deny"),
        ("sh -c 'for a in b; do rm -f c; done'", "ask", "deny"),
        ("trap 'rm -f a' EXIT", "ask", "deny"),
        ('curl \'a\'"b\\""', "allow", "allow"),
        ("rm -- -f", "allow", "allow"),
    ],
)
def test_commands(codex, command, on_request, never):
    assert [codex().run(command), codex(NEVER).run(command)] == [on_request, never]


def test_says_where_an_allowed_command_runs(codex):
    where = [codex().shell(command).ruling.sandbox for command in ("make", "make && ls", "touch ~/a")]
    assert where == [
        "outside the sandbox, because allow rules match every part",
        "inside the workspace-write sandbox",
        "inside the workspace-write sandbox, which will block the write to `/home/dev/a`",
    ]
    assert codex(mode="danger-full-access").shell("ls").ruling.sandbox == "with no sandbox"


def test_escalation(codex):
    assert [codex().run(command, **ESCALATED) for command in ("ls", "make")] == ["ask", "allow"]
    assert [codex(toml).run("make", **ESCALATED) for toml in (NEVER, granular("false", "true"))] == ["deny", "deny"]
    assert codex(mode="danger-full-access").run("ls", **ESCALATED) == "allow"


def test_granular_policy(codex):
    gate = codex(granular("true", "false"))
    assert [gate.run(command) for command in ("git push", "rm -f a", "touch ~/a")] == ["deny", "ask", "ask"]


def test_patches(codex):
    gate = codex(f'{WORKSPACE}[sandbox_workspace_write]\nwritable_roots = ["/srv"]\nexclude_slash_tmp = true')
    paths = ("a", "/srv/a", "/tmp/a", "../shop2/a", ".git/a")
    assert [write(gate, path) for path in paths] == ["allow", "allow", "ask", "ask", "ask"]
    assert write(codex(NEVER), "../a") == "deny"
    assert gate.run("cd .. && apply_patch <<'E'\n*** Begin Patch\n*** Delete File: a\n*** End Patch\nE") == "ask"


def test_a_profile_s_deeper_path_wins_and_a_deny_keeps_commands_inside(codex):
    gate = codex(
        'default_permissions = "p"\n[permissions.p]\nextends = ":workspace"\n'
        '[permissions.p.filesystem.":workspace_roots"]\n"a" = "read"\n"a/b" = "write"\n"**/*.key" = "deny"'
    )
    assert [write(gate, path) for path in ("x", "a/x", "a/b/x", "c/x.key")] == ["allow", "ask", "allow", "ask"]
    assert gate.shell("make").ruling.sandbox == "inside the p sandbox"


@pytest.mark.parametrize(
    ("trust", "decisions"), [("trusted", "deny allow"), ("untrusted", "ask ask"), (None, "allow ask")]
)
def test_trust_sets_the_defaults_and_loads_the_project(harness, trust, decisions):
    user = f'[projects."/home/dev/shop"]\ntrust_level = "{trust}"' if trust else "# empty"
    gate = harness("codex", {"user/config.toml": user, "project/a.rules": RULES})
    assert [gate.run("curl x"), write(gate, "a")] == decisions.split()
    assert gate.findings == ([] if trust == "trusted" else [("ignored-permission-config", 1)])


def test_mcp(codex):
    server = '[mcp_servers.my-db]\ndisabled_tools = ["drop"]\n[mcp_servers.my-db.tools.put]\napproval_mode = "approve"'
    gate = codex(WORKSPACE + server)
    assert [gate.decide(f"mcp__my_db__{tool}") for tool in ("drop", "put", "get")] == ["deny", "allow", "unknown"]
    hints = ({"readOnlyHint": True}, {}, {"readOnlyHint": True, "destructiveHint": True})
    assert [gate.decide("mcp__my_db__get", annotations=one) for one in hints] == ["allow", "ask", "ask"]
    assert codex(NEVER).decide("mcp__a__b", annotations={}) == "deny"


def test_a_hook_can_block_or_rewrite_but_not_allow(codex):
    def said(decision, **more):
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": decision, **more}}

    assert codex(hook=said("deny")).run("ls") == "deny"
    assert codex(hook=said("allow")).run("curl x") == "deny"
    assert codex(hook=said("allow", updatedInput={"command": "ls"})).run("curl x") == "allow"


def test_rules_files_are_programs(codex):
    program = (
        'def forbid(words, how="forbidden"):\n    prefix_rule(words.split(" "), how)\n'
        'for name, verbs in {"npm": ["publish", "ci"]}.items():\n'
        '    for line in [name + " " + verb for verb in verbs if verb != "ci"]:\n        forbid(line)\n'
    )
    assert [codex(rules=program).run(command) for command in ("npm publish", "npm ci")] == ["deny", "allow"]


@pytest.mark.parametrize(
    "line",
    [
        'prefix_rule(pattern=["a"], decision="deny")',
        'prefix_rule(pattern=["a"], match=["b"])',
        'prefix_rule(pattern=["a" "b"])',
        "prefix_rule(pattern=[a])",
        "prefix_rule(",
        "import os",
        '__import__("os")',
    ],
)
def test_one_error_drops_every_rule(codex, line):
    gate = codex(rules=RULES + line)
    assert gate.findings == [("malformed-permission-config", 4)]
    assert gate.run("curl x") == "allow"


@pytest.mark.parametrize(
    "program",
    [
        '"".__class__',
        "x = sorted([])",
        "def f():\n    f()\nf()",
        'x = "ab"\n' + "x = x + x\n" * 60,
        'x = ["a"]\n' + "x = [x, x]\n" * 60 + "prefix_rule(pattern=x)",
    ],
)
def test_what_we_do_not_interpret_is_unknown(codex, program):
    assert codex(rules=program).run("ls") == "unknown"


@pytest.mark.parametrize("line", ['approval_policy = "untrusted"', "sandbox_mode = open", 'default_permissions = "x"'])
def test_a_bad_config_stops_codex(codex, line):
    gate = codex(f"# mine\n{line}\n")
    assert (gate.findings, gate.run("ls")) == ([("malformed-permission-config", 2)], "deny")


def test_config_that_does_not_do_what_it_seems_to(codex):
    rules = f'{RULES}prefix_rule(["curl", "-I"])\nprefix_rule(["kubectl", "*"], "forbidden")'
    assert sorted(codex('[tui]\napproval_policy = "never"', rules).findings) == [
        ("dead-permission-rule", 4),
        ("ignored-permission-config", 2),
        ("ignored-permission-config", 5),
    ]


def test_code_mode_is_unknown(codex):
    assert codex().decide("exec", input="await tools.exec_command({cmd: 'ls'})") == "unknown"


def test_the_items_of_a_log_are_judged_like_the_calls_behind_them(codex):
    gate = codex()
    assert gate.decide("command_execution", command="/bin/bash -lc 'curl x'") == "deny"
    assert gate.decide("command_execution", command=["/bin/bash", "-lc", "git push"]) == "ask"
    assert gate.decide("file_change", changes=[{"path": "/home/dev/shop/a", "kind": "add"}]) == "allow"
    assert gate.decide("file_change", changes={"/home/dev/shop/a": {"move_path": "/srv/a"}}) == "ask"


@pytest.mark.parametrize(
    "setting",
    [
        'profile = "ci"',
        'sandbox_workspace_write.network_access = "true"',
        'permissions.dev.extends = ":workspace"',
        '[mcp_servers.db]\ndefault_tools_approval_mode = "always"',
    ],
)
def test_settings_that_stop_codex(codex, setting):
    gate = codex(f"# mine\n{setting}")
    assert (gate.run("ls"), [code for code, _ in gate.findings]) == ("deny", ["malformed-permission-config"])


def test_a_patch_followed_by_a_command_is_judged_as_a_script(codex):
    patch = "apply_patch <<'END'\n*** Begin Patch\n*** Add File: a\n+x\n*** End Patch\nEND\n"
    assert [codex().run(patch), codex().run(f"{patch}rm -f b")] == ["allow", "ask"]


def test_a_trusted_folder_with_a_last_slash_is_not_trusted(codex):
    gate = codex('[projects."/home/dev/shop/"]\ntrust_level = "trusted"')
    assert (write(gate, "a"), gate.findings) == ("ask", [("ignored-permission-config", 1)])


def test_a_profile_s_writable_folders_keep_their_protected_ones(codex):
    gate = codex('default_permissions = "p"\n[permissions.p.filesystem]\n"~/lib" = "write"\n":tmpdir" = "write"')
    assert [write(gate, path) for path in ("../lib/a", "../lib/.git/a", "/tmp/a")] == ["allow", "ask", "ask"]


def test_the_rule_for_an_unsplit_script_holds_wherever_the_shell_is(codex):
    rule = codex().shell("rm -f *.o").proposal.config.text
    assert codex(rules=rule).run("rm -f *.o", shell="/usr/local/bin/bash") == "allow"
