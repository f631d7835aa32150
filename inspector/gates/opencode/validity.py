"""What in a config, besides its rules, keeps OpenCode from starting. Each check raises Malformed."""

import re
from collections.abc import Mapping

from inspector.gates.formats import Malformed, Parsed, Shape, each, table
from inspector.gates.model import quoted

_SHAPES: Mapping[str, Shape] = {
    **each(dict, "agent mode mcp provider tools command server skills watcher compaction experimental enterprise"),
    **each(dict, "agent.* mode.* mcp.* provider.* command.* provider.*.options provider.*.models tool_output"),
    **each(list, "instructions plugin disabled_providers enabled_providers watcher.ignore"),
    **each(str, "$schema shell model small_model username default_agent instructions.* provider.*.npm"),
    **each(bool, "snapshot autoshare compaction.auto compaction.prune mcp.*.enabled"),
    **each((bool, dict), "formatter lsp"),
    **each(dict, "formatter.* lsp.*"),
    **each(int, "server.port mcp.*.timeout"),
    "share": ("manual", "auto", "disabled"),
    "autoupdate": (bool, "notify"),
    "logLevel": ("DEBUG", "INFO", "WARN", "ERROR"),
}
_AGENT: Mapping[str, Shape] = {
    **each(str, "model variant prompt description color"),
    **each(dict, "tools options"),
    **each(bool, "disable hidden"),
    **each((int, float), "temperature top_p steps maxSteps"),
    "mode": ("subagent", "primary", "all"),
}
_COLOUR = re.compile(r"#[0-9a-fA-F]{6}|primary|secondary|accent|success|warning|error|info")


def check_file(parsed: Parsed) -> None:
    parsed.check_types(_SHAPES)
    for name, command in table(parsed.get("command")).items():
        if not isinstance(command.get("template"), str):
            raise Malformed(f"the command {quoted(name)} needs a `template`", parsed.place("command", name))
    for path, limit in parsed.find("provider", "*", "models", "*", "limit"):
        if not table(limit).keys() >= {"context", "output"}:
            raise Malformed("a model's `limit` needs both `context` and `output`", parsed.place(*path))
    for name, server in table(parsed.get("mcp")).items():
        if "enabled" in server or server_starts(server):  # `enabled` alone is valid, whatever stands beside it
            continue
        forms = "`type: local` with a list as `command`, or `type: remote` with a `url`"
        raise Malformed(
            f"the MCP server {quoted(name)} needs {forms}, and strings as variables", parsed.place("mcp", name)
        )


def server_starts(server: Mapping[str, object]) -> bool:
    if server.get("type") == "remote":
        return isinstance(server.get("url"), str)
    command, variables = server.get("command"), server.get("environment", {})
    if server.get("type") != "local" or not isinstance(command, list) or not isinstance(variables, dict):
        return False
    return all(isinstance(word, str) for word in (*command, *variables.values()))


def check_agent(parsed: Parsed, *path: str) -> None:
    parsed.check_types(_AGENT, *path)
    if (colour := parsed.get(*path, "color")) and not _COLOUR.fullmatch(colour):
        raise Malformed("`color` must be like #ff8800, or a theme's colour", parsed.place(*path, "color"))
