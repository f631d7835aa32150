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


SERVER = '[mcp_servers.my-db]\ncommand = "db"\n'


def test_mcp(codex):
    gate = codex(WORKSPACE + SERVER + 'disabled_tools = ["drop-all"]\ntools.put.approval_mode = "approve"')
    assert [gate.decide(f"mcp__my_db__{tool}") for tool in ("drop_all", "put", "get")] == ["deny", "allow", "unknown"]
    hints = ({"readOnlyHint": True}, {}, {"readOnlyHint": True, "destructiveHint": True})
    assert [gate.decide("mcp__my_db__get", annotations=one) for one in hints] == ["allow", "ask", "allow"]
    assert codex(NEVER).decide("mcp__a__b", annotations={}) == "deny"
    assert codex(SERVER + 'enabled_tools = ["get_all"]').decide("mcp__my-db__get-all") == "deny"
    assert [codex(toml).decide("list_mcp_resources") for toml in ("", SERVER)] == ["unknown", "allow"]


@pytest.mark.parametrize(
    ("user", "project", "decision"),
    [
        (f'{SERVER}[projects."/home/dev/shop"]\ntrust_level = "trusted"', "[mcp_servers.my-db]\n", "allow"),
        (WORKSPACE, SERVER, "deny"),
    ],
)
def test_an_mcp_server_is_merged_from_the_files_that_load(harness, user, project, decision):
    files = {"user/config.toml": user, "project/config.toml": project + 'default_tools_approval_mode = "approve"'}
    assert harness("codex", files).decide("mcp__my_db__get") == decision


def said(decision, **more):
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": decision, **more}}


def hooks_file(event="PreToolUse", **more):
    return {"hooks": {event: [{"matcher": "Bash", "hooks": [{"type": "command", "command": "x", **more}]}]}}


DENIES = said("deny", permissionDecisionReason="Not here.")
REWRITES = said("allow", updatedInput={"command": "ls"})


def test_a_hook_can_block_or_rewrite_but_not_allow(codex):
    assert [codex(hook=hook).run("ls") for hook in (DENIES, {**DENIES, "continue": True})] == ["deny", "deny"]
    hooks = (said("allow"), REWRITES, {**REWRITES, "ok": True})
    assert [codex(hook=hook).run("curl x") for hook in hooks] == ["deny", "allow", "deny"]


@pytest.mark.parametrize(
    "output",
    [
        said("deny"),
        {"decision": "block"},
        {"exit_code": 2, "stderr": ""},
        {**DENIES, "continue": False},
        {**DENIES, "ok": False},
        said("deny", permissionDecisionReason="No.", updatedInput={"command": "ls"}),
        {**said("allow"), "decision": "block", "reason": "No."},
    ],
)
def test_one_flaw_voids_a_hook_s_deny(codex, output):
    assert codex(hook=output).run("ls") == "allow"


@pytest.mark.parametrize(
    ("name", "hooks", "decision"),
    [
        ("user/hooks.json", hooks_file(), "allow"),
        ("project/hooks.json", hooks_file(), "deny"),
        ("user/hooks.json", hooks_file(**{"async": True}), "deny"),
        ("user/hooks.json", {**hooks_file(), "$schema": "x"}, "deny"),
    ],
)
def test_only_a_hook_that_codex_runs_and_awaits_counts(harness, name, hooks, decision):
    assert harness("codex", {"user/a.rules": RULES, name: hooks}, REWRITES).run("curl x") == decision


def test_a_permission_request_hook_may_answer_a_prompt(harness):
    gate = harness("codex", {"user/a.rules": RULES, "user/hooks.json": hooks_file("PermissionRequest")})
    assert [gate.run(command) for command in ("ls", "git push", "curl x")] == ["allow", "unknown", "deny"]


def test_rules_files_are_programs(codex):
    program = (
        'def forbid(words, how="forbidden"):\n    prefix_rule(words.split(" "), how)\n'
        'for name, verbs in {"npm": ["publish", "ci"]}.items():\n'
        '    for line in [name + " " + verb for verb in verbs if verb != "ci"]:\n'
        '        forbid(" ".join(line.split()))\n'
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
        SERVER + 'default_tools_approval_mode = "always"',
        SERVER + "env = { PORT = 3000 }",
        SERVER + 'url = "http://localhost"',
        "mcp_servers.db.enabled = false",
        'features.hooks = "true"',
        "features.other.enabled = true",
        'approvals_reviewer = "me"',
        "model_context_window = true",
        "notify = [1]",
        'skills.config = [{ path = "/a" }]',
        'model_provider = "corp"',
        'model_providers.a = { name = "a", wire_api = "chat" }',
        'profiles.a.sandbox_mode = "full"',
        'hooks.Stop = [{ hooks = [{ command = "x" }] }]',
        'default_permissions = "p"\npermissions.p.filesystem.src = "write"',
        'default_permissions = "p"\npermissions.p.filesystem.":workspace_roots"."*.md" = "write"',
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


def test_what_a_project_cannot_set_is_not_checked(harness):
    files = {
        "user/config.toml": 'projects."/home/dev/shop".trust_level = "trusted"',
        "project/config.toml": "notify = 1",
    }
    assert harness("codex", files).run("ls") == "allow"


def test_settings_that_codex_takes(codex):
    toml = 'model_provider = "ollama"\nmade_up = 1\nfeatures.code_mode.enabled = true\ntui.notifications = ["a"]'
    assert codex(toml).run("ls") == "allow"


def test_a_login_shell(codex):
    rules = 'prefix_rule(["bash", "-c"], "forbidden")'
    usual, off = codex(rules=rules), codex("allow_login_shell = false", rules)
    assert [usual.run("ls > a"), usual.run("ls > a", login=False), off.run("ls > a")] == ["allow", "deny", "deny"]
    assert [usual.run("ls", login=True), off.run("ls", login=True)] == ["allow", "deny"]


def test_the_plan_tool_must_be_turned_on(codex):
    assert [codex(line).decide("update_plan") for line in ("", "tools.update_plan.enabled = true")] == [
        "unknown",
        "allow",
    ]


@pytest.mark.parametrize(
    ("line", "tool"),
    [
        ("apps.github.enabled = false", "mcp__codex_apps__github_search"),
        ('plugins."a@b".mcp_servers.db.enabled = false', "mcp__db__get"),
    ],
)
def test_the_tools_of_a_configured_app_or_plugin_are_unknown(codex, line, tool):
    assert [codex(text).decide(tool, {"readOnlyHint": True}) for text in ("", line)] == ["allow", "unknown"]
