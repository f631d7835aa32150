import pytest

GIT = {"permission": {"bash": {"*": "ask", "git *": "allow", "git push *": "deny", "cat *": "allow"}}}


@pytest.fixture
def opencode(harness):
    return lambda config, **more: harness("opencode", {"project/opencode.json": config}, **more)


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        ("git", "allow"),
        ("git -C . push", "allow"),
        ("cd lib && git log > /etc/x", "allow"),
        ("export A=1", "allow"),
        ("cat $HOME/a", "allow"),
        ("cat ~/a.txt", "ask"),
        ("A=1 git log", "ask"),
        ("git log | wc", "ask"),
        ("git log $(git push)", "deny"),
        ("f() { git push; }", "deny"),
    ],
)
def test_each_simple_command_is_matched_as_written(opencode, command, decision):
    assert opencode(GIT).run(command) == decision


def test_the_trace_names_the_winner_and_what_it_overrode(opencode):
    (check,) = opencode(GIT).shell("git push").ruling.checks
    assert [(rule.text, rule.place.line) for rule in (check.rule, *check.overrode)] == [
        ("bash: git push * → deny", 6),
        ("bash: git * → allow", 5),
        ("bash: * → ask", 4),
    ]


def test_defaults(harness):
    gate = harness("opencode")
    paths = ("a.js", "a/.env", ".env.example", "../a.txt", "/tmp/opencode/a.txt")
    assert [gate.decide("read", filePath=path) for path in paths] == ["allow", "ask", "allow", "ask", "allow"]
    assert harness("opencode", agent="plan").decide("write", filePath="a") == "deny"
    assert harness("opencode", agent="novel").run("ls") == "unknown"


def test_whether_a_path_is_a_folder_is_not_guessed_where_it_matters(opencode):
    gate = opencode({"permission": {"external_directory": {"~/notes/*": "allow"}}})
    assert [gate.run(f"cat {path}") for path in ("~/notes/a", "~/notes/", "~/notes")] == ["allow", "allow", "unknown"]


def test_a_redefined_key_keeps_its_place_and_a_new_one_goes_last(harness):
    user = {"permission": {"bash": {"ls *": "deny", "*": "ask", "rm *": "deny"}}}
    project = '{"permission": {"bash": {"ls *": "allow", /* all */ "r*": "allow",},},} // mine'
    gate = harness("opencode", {"project/opencode.jsonc": project, "user/opencode.json": user})
    assert [gate.run("ls"), gate.run("rm a")] == ["ask", "allow"]
    assert gate.findings == [("dead-permission-rule", 1), ("dead-permission-rule", 6)]


def test_a_bare_action_replaces_a_map_and_its_denies(harness):
    gate = harness("opencode", {"user/opencode.json": GIT, "project/opencode.json": {"permission": {"bash": "allow"}}})
    assert (gate.run("git push"), gate.findings) == ("allow", [("ignored-permission-config", 6)])


def test_legacy_tools_and_agent_files(harness):
    files = {
        "project/opencode.json": {"tools": {"write": False, "db_*": False}},
        "project/.opencode/agents/audit.md": '---\npermission:\n  bash:\n    "rm *": deny\n---\nAudit.',
    }
    gate = harness("opencode", files, agent="audit")
    assert [gate.decide("edit", filePath="a"), gate.decide("db_get"), gate.run("ls")] == ["deny", "deny", "allow"]
    assert gate.shell("rm a").ruling.deciding.rule.place.line == 4


def test_a_move_s_destination_escapes_edit_rules(opencode):
    patch = "*** Begin Patch\n*** Update File: a\n*** Move to: {}\n*** End Patch"
    gate = opencode({"permission": {"edit": {"keys/*": "deny"}}})
    assert [gate.decide("apply_patch", patchText=patch.format(to)) for to in ("keys/a", "../a")] == ["allow", "ask"]


@pytest.mark.parametrize(
    "member", ['"permission": {"bash": "no"}', '"permission": {"webfetch": {}}', '"permissions": {}', '"a" 1']
)
def test_an_invalid_config_stops_everything(opencode, member):
    gate = opencode("{\n" + member + "\n}")
    assert (gate.findings, gate.run("ls")) == ([("malformed-permission-config", 2)], "deny")


@pytest.mark.parametrize(
    "permission", [{"write": "deny"}, {"Bash": "deny"}, {"mcp__a__b": "deny"}, {"read": {"~/a": "deny"}}]
)
def test_rules_that_never_match(opencode, permission):
    assert [code for code, _ in opencode({"permission": permission}).findings] == ["ignored-permission-config"]


@pytest.mark.parametrize("config", [{"plugin": ["x"]}, {"permission": {"bash": "{env:MODE}"}}])
def test_plugins_and_substitutions_are_unknown(opencode, config):
    assert opencode(config).run("ls") == "unknown"


def test_a_name_that_is_neither_built_in_nor_an_mcp_tool_s_is_unknown(opencode):
    assert [opencode({}).decide(name) for name in ("list", "db_list")] == ["unknown", "allow"]


@pytest.mark.parametrize(
    ("config", "decision", "code"),
    [
        ({"permission": None}, "deny", "malformed-permission-config"),
        ({"agent": {"build": {"permissions": {}}}}, "deny", "malformed-permission-config"),
        ({"instructions": "a.md"}, "deny", "malformed-permission-config"),
        ({"mcp": {"db": {"command": "db"}}}, "deny", "malformed-permission-config"),
        ({"permision": {"bash": "deny"}}, "allow", "ignored-permission-config"),
        ({"bash": "deny"}, "allow", "ignored-permission-config"),
        ({"default_agent": "explore"}, "unknown", "unmodelled-permission-config"),
    ],
)
def test_faults_around_the_rules(opencode, config, decision, code):
    gate = opencode(config)
    assert (gate.run("ls"), [found for found, _ in gate.findings]) == (decision, [code])


def test_a_disabled_agent_decides_nothing(opencode):
    assert opencode({"agent": {"build": {"disable": True}}}).run("ls") == "unknown"
    assert opencode({"agents": {"build": {"disabled": True}}}).run("ls") == "unknown"


@pytest.mark.parametrize(
    "config",
    [
        {"share": "never"},
        {"provider": {"a": {"models": {"b": {"limit": {"context": 1000}}}}}},
        {"autoupdate": "false"},
        {"mcp": {"db": {"type": "stdio", "command": "db"}}},
        {"mcp": {"db": {"type": "local", "command": "npx db"}}},
        {"mcp": {"db": {"type": "remote"}}},
        {"agent": {"build": {"temperature": "0.1"}}},
        {"agent": {"docs": {"color": "blue"}}},
        {"command": {"test": {"description": "Runs the tests"}}},
    ],
)
def test_a_mistyped_setting_stops_opencode(opencode, config):
    assert opencode(config).run("ls") == "deny"


@pytest.mark.parametrize(("line", "decision"), [("tools: Read, Grep", "deny"), ("temperature: .1", "allow")])
def test_an_agent_file_is_checked_even_if_another_agent_runs(harness, line, decision):
    assert harness("opencode", {"project/agents/docs.md": f"---\n{line}\n---\n"}).run("ls") == decision


def test_a_subagent_is_no_default(opencode):
    assert opencode({"default_agent": "docs", "agent": {"docs": {"mode": "subagent"}}}).run("ls") == "unknown"


def test_an_mcp_server_must_start(opencode):
    local = {"type": "local", "command": ["db"]}
    servers = (local, {**local, "enabled": False}, {"enabled": True})
    assert [opencode({"mcp": {"my.db": one}}).decide("my_db_get") for one in servers] == ["allow", "deny", "unknown"]


def test_an_mcp_server_in_the_newer_form(opencode):
    local = {"type": "local", "command": ["db"]}
    off = {**local, "disabled": True}
    sections = ({"db": off}, {"servers": {"db": off}}, {"servers": {"db": local}}, {"db": {**off, "enabled": True}})
    assert [opencode({"mcp": one}).decide("db_get") for one in sections] == ["deny", "deny", "allow", "allow"]
