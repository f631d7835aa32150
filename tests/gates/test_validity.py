"""Which configs each harness accepts. The answers were observed, by giving the same text to the real programs."""

import pytest

DENY = {"permissions": {"deny": ["Bash(ls)"]}}
GROUP = {"matcher": "Write", "hooks": [{"type": "command", "command": "check"}]}


def guard(**hook):
    return {"hooks": {"PreToolUse": [{"matcher": "Write", "hooks": [hook]}]}}


def unchecked(gate):
    return [one for one in gate.shell("ls").assumptions if one.startswith("Not checked")]


CLAUDE_INVALID = [
    {"verbose": "true"},
    {"cleanupPeriodDays": -1},
    {"autoUpdatesChannel": "beta"},
    {"attribution": {"commit": False}},
    {"statusLine": {"type": "static", "command": "x"}},
    {"enabledPlugins": {"a@b": "true"}},
    {"spinnerVerbs": {"verbs": ["Thinking"]}},
    {"sandbox": {"network": {"allowedDomains": "example.com"}}},
    {"extraKnownMarketplaces": {"team": {"source": {"source": "local", "path": "."}}}},
    guard(type="command", command="check", timeout="30"),
    guard(type="script", command="check"),
    guard(type="http", url="/check"),
    {"PreToolUse": [GROUP]},
    {"hooks": [GROUP]},
    {"hooks": {"preToolUse": GROUP}},
    {"hook": {"PreToolUse": [GROUP]}},
]
CLAUDE_VALID = [
    {"cleanupPeriodDays": 30.0},
    {"enableAllProjectMcpServers": None},
    {"enabledMcpjsonServers": "db"},
    {"effortLevel": "extreme", "theme": 1, "notASetting": 1},
    {"extraKnownMarketplaces": {"team": {"source": "acme/plugins"}}},
    {"env": {"MAX": 5}},
    {"hooks": {"Stop": [{"hooks": [{"type": "script"}]}], "preToolUse": [GROUP], "PreToolUse": None}},
]
CODEX_INVALID = [
    'tui.notification_method = "desktop"',
    "project_doc_max_bytes = -1",
    "agents.max_threads = 0",
    'agents.reviewer = "Reviews code"',
    'otel.exporter = "otlp-http"',
    'otel.exporter.otlp-http.endpoint = "https://example.com"',
    'tools.web_search.context_size = "max"',
    'default_permissions = ""',
    "hooks = []",
    'otel.exporter.type = "otlp"',
    "features.rollout_budget = true",
    'hooks.PreCompact = [{hooks = [{type = "script"}]}]',
    'mcp_servers.db = {command = "db", oauth = {}}',
    'model_providers.a = {name = "a", env_key = "KEY", auth = {command = "token"}}',
    'model_providers.a = {name = "a", query_params = {version = 1}}',
    'shell_environment_policy = {exclude = ["A"], filters = {B = "include"}}',
]
CODEX_VALID = [
    "features.context_management = {}",
    'model_reasoning_effort = "ultra"',
    "not_a_setting = 1",
    "model = 2026-01-01",
    "history = []",
    '[[skills]]\npath = "a"',
    'model_providers.amazon-bedrock.aws.region = "eu-west-1"',
]
OPENCODE_INVALID = [
    '{"provider": {"a": {"options": {"timeout": "600"}}}}',
    '{"provider": {"a": {"models": {"b": {"modalities": {"input": ["images"]}}}}}}',
    '{"lsp": {"a": {"command": "a"}}}',
    '{"formatter": {"a": {"extensions": ".ts"}}}',
    '{"agent": {"docs": {"steps": 0}}}',
    '{"agents": {"docs": {"permissions": []}}}',
    '{"mcp": {"db": {"type": "remote", "url": "https://example.com", "oauth": true}}}',
    '{"server": {"port": "{env:PORT}"}}',
    '{"mcp": {"timeout": {"seconds": 5}}}',
]
OPENCODE_VALID = [
    '{"skills": ["./skills"], "model": {"providerID": "a", "model": "b"}}',
    '{"mcp": {"servers": {"db": {"type": "remote", "url": "https://example.com"}}, "timeout": {"startup": 5}}}',
    '{"lsp": {"a": {"command": ["a"]}, "rust": {"disabled": true}}}',
    '{"theme": 1}',
]


@pytest.mark.parametrize("settings", CLAUDE_INVALID + CLAUDE_VALID)
def test_claude_code_drops_an_invalid_file_with_its_denies(harness, settings):
    gate = harness("claude-code", {"user/settings.json": settings | DENY})
    assert gate.run("ls") == ("allow" if settings in CLAUDE_INVALID else "deny")


@pytest.mark.parametrize("text", CODEX_INVALID + CODEX_VALID)
def test_an_invalid_setting_stops_codex(harness, text):
    assert harness("codex", {"user/config.toml": text}).run("ls") == ("deny" if text in CODEX_INVALID else "allow")


@pytest.mark.parametrize("text", OPENCODE_INVALID + OPENCODE_VALID)
def test_an_invalid_setting_stops_opencode(harness, text):
    gate = harness("opencode", {"project/opencode.json": text})
    assert gate.run("ls") == ("deny" if text in OPENCODE_INVALID else "allow")


@pytest.mark.parametrize(
    ("user", "project", "decision"),
    [("model = 1", 'model = "a"', "allow"), ("", "otel = 1", "allow"), ("", "tui = 1", "deny")],
)
def test_codex_checks_the_merged_files(harness, user, project, decision):
    trust = '\n[projects."/home/dev/shop"]\ntrust_level = "trusted"'
    assert harness("codex", {"user/config.toml": user + trust, "project/config.toml": project}).run("ls") == decision


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('[[hooks.Stop]]\nhooks = [{type = "command"}]', "`hooks.Stop[0].hooks[0]` needs `command`"),
        ('[[hooks.Stop]]\nhooks = [{type = "x"}]', "type` must be command, mcp_tool, prompt or agent"),
        ('[mcp_servers.db]\nargs = [1]\ncommand = "db"', "`mcp_servers.db.args[0]` must be a string"),
    ],
)
def test_the_fault_is_named(harness, text, problem):
    assert problem in harness("codex", {"user/config.toml": text}).shell("ls").ruling.reason


@pytest.mark.parametrize(
    ("key", "name", "text", "named"),
    [
        ("codex", "config.toml", 'model_instructions_file = "a.md"', "`model_instructions_file` names a file"),
        ("codex", "config.toml", 'mcp_servers.db = {command = "db", required = true}', "`mcp_servers.db` starts"),
        ("codex", "config.toml", 'tui.keymap.global.copy = "ctrl-y"', "`tui.keymap` is valid"),
        ("opencode", "opencode.json", '{"username": "{file:./name}"}', "`{file:./name}` names a file"),
        ("opencode", "opencode.json", '{"server": {"port": {env:PORT}}}', "`server.port` is valid"),
        ("opencode", "opencode.json", '{"share": "{env:SHARE}"}', "`share` is valid"),
        ("claude-code", "settings.json", '{"sandbox": {"credentials": {}}}', "`sandbox.credentials` is valid"),
        ("dsh", "cordis.patch.yml", "- {id: tool-bash, config: {timeoutMs: 5}}", "`config` of `tool-bash`"),
    ],
)
def test_what_cannot_be_checked_is_named(harness, key, name, text, named):
    gate = harness(key, {f"user/{name}": text})
    assert gate.run("ls") == "allow"
    assert named in unchecked(gate)[0]


@pytest.mark.parametrize(
    ("key", "name", "text"),
    [
        ("codex", "config.toml", 'model = "a"\nprofiles.p.model_instructions_file = "a.md"'),
        ("opencode", "opencode.json", '// {file:./old}\n{"username": "{env:USER}"}'),
        ("claude-code", "settings.json", '{"model": "a"}'),
        ("dsh", "cordis.patch.yml", "- {id: approval, config: {policy: ask}}"),
    ],
)
def test_a_config_that_is_checked_in_full_needs_no_such_assumption(harness, key, name, text):
    assert unchecked(harness(key, {f"user/{name}": text})) == []
