"""How Codex judges a call of an MCP tool."""

import re
from collections.abc import Mapping

from inspector.gates.codex.config import Settings
from inspector.gates.formats import dig, strings, table
from inspector.gates.model import Check, Request, Rule
from inspector.model.values import Json


def judge_mcp(request: Request, settings: Settings) -> Check:
    name = request.name
    servers = table(settings.values.get("mcp_servers"))
    server = max((one for one in servers if _plain(name).startswith(f"mcp__{_plain(one)}__")), key=len, default=None)
    server = server or name.split("__")[1]
    tool = name[len(f"mcp__{server}__") :]
    options = table(servers.get(server))
    if key := _removed_by(options, tool):
        rule = Rule(key, "deny", settings.place("mcp_servers", server, key))
        return Check(name, "deny", f"`{key}` removes this tool, so the call fails as unknown", rule)
    if settings.approval.name == "never" and not settings.sandbox.confines:
        return Check(
            name,
            "allow",
            "with full access and the policy `never`, MCP tools just run",
            settings.approval.rule("allow"),
        )
    tool = next((one for one in table(options.get("tools")) if _plain(one) == _plain(tool)), tool)
    check = _by_mode(request, settings, server, tool)
    if check.decision == "ask" and settings.approval.name == "never":
        return Check(name, "deny", f"{check.reason}, and the policy is `never`", settings.approval.rule("deny"))
    if check.decision == "ask" and settings.approval.refuses("mcp_elicitations"):
        return Check(name, "unknown", f"{check.reason}, and what `mcp_elicitations = false` then does is not modelled")
    return check


def _plain(name: str) -> str:
    """As the model is shown it."""
    return re.sub(r"\W", "_", name, flags=re.ASCII)


def _removed_by(options: Mapping[str, Json], tool: str) -> str | None:
    if options.get("enabled") is False:
        return "enabled"
    if _plain(tool) in map(_plain, strings(options.get("disabled_tools"))):
        return "disabled_tools"
    if "enabled_tools" in options and _plain(tool) not in map(_plain, strings(options["enabled_tools"])):
        return "enabled_tools"
    return None


def _by_mode(request: Request, settings: Settings, server: str, tool: str) -> Check:
    name, hints, grant = request.name, request.annotations, ("mcp", server, tool)
    path: tuple[str, ...] = ("mcp_servers", server, "tools", tool, "approval_mode")
    if dig(settings.values, *path) is None:
        path = ("mcp_servers", server, "default_tools_approval_mode")
    mode = dig(settings.values, *path) or "auto"
    if mode in ("approve", "prompt"):
        rule = Rule(f"{path[-1]}: {mode}", "allow" if mode == "approve" else "ask", settings.place(*path))
        return Check(name, rule.decision, f"the tool's approval mode is `{mode}`", rule, grant=grant)
    if hints is None:
        return Check(
            name, "unknown", "it hangs on the tool's annotations: give the server's `tools/list` as definitions"
        )
    destructive = hints.get("destructiveHint")
    if hints.get("readOnlyHint") is True and (mode == "writes" or destructive is not True):
        return Check(name, "allow", "the server marks the tool read-only")
    if mode == "auto" and destructive is False and hints.get("openWorldHint") is False:
        return Check(name, "allow", "the server marks the tool neither destructive nor open-world")
    return Check(name, "ask", "the tool's annotations do not mark it harmless, so it needs approval", grant=grant)
