"""What makes Codex refuse a `config.toml` or a `hooks.json`. Each check raises Malformed."""

from collections.abc import Callable, Mapping

from inspector.gates.codex.sandbox import MODES
from inspector.gates.formats import Malformed, Parsed, Shape, dig, each, table
from inspector.gates.model import quoted
from inspector.model.text import Place
from inspector.model.values import Json

POLICIES = ("on-request", "on-failure", "never")
SWITCHES = ("sandbox_approval", "rules", "mcp_elicitations")
_MCP_MODES = ("auto", "prompt", "writes", "approve")
_PROVIDERS = ("openai", "ollama", "lmstudio")
_FEATURES_WITH_OPTIONS = (
    *("apps_mcp_path_override", "async_compaction", "code_mode", "code_mode_host", "current_time_reminder"),
    *("guardianv2", "guardianv3", "multi_agent_v2", "network_proxy", "non_prefixed_mcp_tool_names"),
    *("runtime_agent_instances", "sleep_tool", "token_budget"),
)
_NOT_IN_A_PROJECT = ("notify", "model_provider", "model_providers", "profiles", "otel")
_TRANSPORTS = {
    "command": ("args", "env", "env_vars", "cwd"),
    "url": ("bearer_token_env_var", "http_headers", "env_http_headers"),
}


def _under(parent: str, shapes: Mapping[str, Shape]) -> dict[str, Shape]:
    return {parent: dict} | {f"{parent}.{path}": shape for path, shape in shapes.items()}


_MODEL: Mapping[str, Shape] = {
    **each(str, "model model_provider model_reasoning_effort plan_mode_reasoning_effort service_tier"),
    "model_reasoning_summary": ("auto", "concise", "detailed", "none"),
    "model_verbosity": ("low", "medium", "high"),
    "personality": ("none", "friendly", "pragmatic"),
    "web_search": ("disabled", "cached", "indexed", "live"),
    "approvals_reviewer": ("user", "auto_review", "guardian_subagent"),
    "sandbox_mode": MODES,
}
_SERVER: Mapping[str, Shape] = {
    **each(list, "args env_vars enabled_tools disabled_tools"),
    **each(dict, "env http_headers env_http_headers tools tools.*"),
    **each(str, "command url cwd bearer_token_env_var args.* env.* http_headers.* enabled_tools.* disabled_tools.*"),
    **each(bool, "enabled required"),
    **each((int, float), "startup_timeout_sec tool_timeout_sec"),
    **each(_MCP_MODES, "default_tools_approval_mode tools.*.approval_mode"),
    "startup_timeout_ms": int,
}
_SHAPES: Mapping[str, Shape] = {
    **_MODEL,
    **each(dict, "projects permissions mcp_servers model_providers profiles features sandbox_workspace_write hooks"),
    **each(dict, "shell_environment_policy shell_environment_policy.set history tui tools agents skills plugins apps"),
    **each(dict, "memories notice otel analytics feedback windows auto_review"),
    **each(list, "notify project_doc_fallback_filenames project_root_markers tui.status_line"),
    **each(list, "sandbox_workspace_write.writable_roots"),
    **each(list, "shell_environment_policy.exclude shell_environment_policy.include_only"),
    **each(str, "default_permissions review_model instructions developer_instructions compact_prompt oss_provider"),
    **each(str, "model_instructions_file log_dir sqlite_home chatgpt_base_url openai_base_url tui.theme notify.*"),
    **each(str, "sandbox_workspace_write.writable_roots.* shell_environment_policy.set.*"),
    **each(int, "model_context_window model_auto_compact_token_limit project_doc_max_bytes tool_output_token_limit"),
    **each(int, "mcp_oauth_callback_port history.max_bytes agents.max_threads"),
    **each(bool, "allow_login_shell hide_agent_reasoning show_raw_agent_reasoning check_for_update_on_startup"),
    **each(bool, "disable_paste_burst suppress_unstable_features_warning analytics.enabled feedback.enabled"),
    **each(bool, "sandbox_workspace_write.network_access sandbox_workspace_write.exclude_slash_tmp"),
    **each(bool, "sandbox_workspace_write.exclude_tmpdir_env_var shell_environment_policy.ignore_default_excludes"),
    **each(bool, "tui.animations approval_policy.granular.*"),
    **each(bool, "plugins.*.enabled apps.*.enabled skills.config.*.enabled notice.hide_full_access_warning"),
    **each(int, "agents.max_depth model_providers.*.request_max_retries model_providers.*.stream_max_retries"),
    "tui.alternate_screen": str,
    "profiles.*.approval_policy": (*POLICIES, "untrusted", dict),
    "tui.notifications": (bool, list),
    "otel.exporter": ("none", "statsig", dict),
    "tools.web_search": (bool, dict),
    "shell_environment_policy.inherit": ("core", "all", "none"),
    "history.persistence": ("save-all", "none"),
    "file_opener": ("vscode", "vscode-insiders", "windsurf", "cursor", "none"),
    "forced_login_method": ("chatgpt", "api"),
    "cli_auth_credentials_store": ("file", "keyring", "auto", "ephemeral"),
    "mcp_oauth_credentials_store": ("auto", "file", "keyring", "disabled"),
    **_under("projects.*", {"trust_level": ("trusted", "untrusted")}),
    **_under("permissions.*", {"extends": str, "filesystem": dict, "network": dict, "network.enabled": bool}),
    **_under("model_providers.*", {"wire_api": ("responses",), **each(str, "name base_url env_key")}),
    **_under("mcp_servers.*", _SERVER),
    **_under("profiles.*", _MODEL),
}


def check_file(parsed: Parsed) -> None:
    skipped = () if parsed.config.scope == "user" else _NOT_IN_A_PROJECT
    parsed.check_types({path: shape for path, shape in _SHAPES.items() if path.partition(".")[0] not in skipped})
    policy, place = parsed.get("approval_policy"), parsed.place("approval_policy")
    if isinstance(policy, dict):
        if not all(isinstance(dig(policy, "granular", switch), bool) for switch in SWITCHES):
            raise Malformed("a granular policy needs `sandbox_approval`, `rules` and `mcp_elicitations`", place)
    elif policy == "untrusted":
        raise Malformed("the policy `untrusted` now comes only from a project's `trust_level`", place)
    elif policy not in (None, *POLICIES):
        raise Malformed("`approval_policy` must be on-request, never or a granular table", place)
    for name, value in table(parsed.get("features")).items():
        if not isinstance(value, bool) and not (isinstance(value, dict) and name in _FEATURES_WITH_OPTIONS):
            raise Malformed(f"the feature {quoted(name)} must be true or false", parsed.place("features", name))
    for path, skill in parsed.find("skills", "config", "*"):
        if dig(skill, "enabled") is None:
            raise Malformed("an entry of `skills.config` needs `enabled`", parsed.place(*path))
    _check_hooks(parsed)
    if not skipped:
        if parsed.get("profile"):
            message = "`profile` is no longer a setting: use `--profile` and its own file"
            raise Malformed(message, parsed.place("profile"))
        _check_providers(parsed)


def check_hooks_file(parsed: Parsed) -> None:
    if key := next((key for key in parsed.value if key not in ("hooks", "description")), None):
        raise Malformed(f"it takes only `hooks` and `description`, not {quoted(key)}", parsed.place(key))
    _check_hooks(parsed)


def _check_hooks(parsed: Parsed) -> None:
    for event in ("PreToolUse", "PermissionRequest", "PostToolUse", "SessionStart", "UserPromptSubmit", "Stop"):
        shapes: dict[str, Shape] = {event: list, f"{event}.*": dict, f"{event}.*.hooks": list}
        parsed.check_types(shapes | {f"{event}.*.hooks.*.timeout": int}, "hooks")
        for path, hook in parsed.find("hooks", event, "*", "hooks", "*"):
            kind = dig(hook, "type")
            if kind is None or (kind == "command" and not isinstance(dig(hook, "command"), str)):
                raise Malformed('a hook needs `type = "command"` and a `command`', parsed.place(*path))


def _check_providers(parsed: Parsed) -> None:
    providers, chosen = table(parsed.get("model_providers")), parsed.get("model_provider")
    for name, provider in providers.items():
        place = parsed.place("model_providers", name)
        if name in _PROVIDERS:
            raise Malformed(f"`{name}` is a built-in provider, and cannot be redefined", place)
        if not dig(provider, "name") and not name.startswith("amazon-bedrock"):
            raise Malformed(f"the provider {quoted(name)} needs a `name`", place)
    if chosen and chosen not in (*providers, *_PROVIDERS) and not chosen.startswith("amazon-bedrock"):
        raise Malformed(f"the provider {quoted(chosen)} is not defined", parsed.place("model_provider"))


def check_servers(servers: Mapping[str, Json], place_of: Callable[..., Place | None]) -> None:
    """Of the merged files: one may give the transport, and another the approval modes."""
    for name, server in servers.items():
        transport = next((key for key in _TRANSPORTS if key in server), None)
        if transport is None:
            raise Malformed(
                f"the MCP server {quoted(name)} has neither `command` nor `url`", place_of("mcp_servers", name)
            )
        foreign = [key for other, keys in _TRANSPORTS.items() if other != transport for key in (other, *keys)]
        if key := next((key for key in (*foreign, "bearer_token") if key in server), None):
            raise Malformed(f"an MCP server with `{transport}` takes no `{key}`", place_of("mcp_servers", name, key))
