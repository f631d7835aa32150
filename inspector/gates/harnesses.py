"""The harnesses that are modelled, and how their configs are told apart."""

import re
from collections.abc import Mapping

from inspector.gates.claude_code import ClaudeCode
from inspector.gates.codex import Codex
from inspector.gates.dsh import DeepSeek
from inspector.gates.model import Gate, Scope
from inspector.gates.opencode import OpenCode

HARNESSES: Mapping[str, type[Gate]] = {gate.key: gate for gate in (ClaudeCode, Codex, OpenCode, DeepSeek)}

_BY_NAME = {
    "opencode": r"(^|/)\.?opencode(\.jsonc?$|/)|\.md$",
    "codex": r"\.(toml|rules)$|(^|/)\.codex/",
    "dsh": r"\.ya?ml$",
    "claude-code": r"settings(\.local)?\.json$|(^|/)\.claude/",
}
_BY_CONTENT = {
    "opencode": r'opencode\.ai/config|"(permission|default_agent)"\s*+:|"(tools|agent)"\s*+:\s*+\{|\A---\s*+\w+:',
    "claude-code": r'"(permissions|defaultMode|allowManagedPermissionRulesOnly)"\s*+:',
    "codex": r"\bprefix_rule\s*+\(|^[ \t]*+(approval_policy|sandbox_mode|default_permissions)\b"
    r"|^\[(projects|mcp_servers|permissions|sandbox_workspace_write)\b",
    "dsh": r"^-[ \t]++(id|insert):",
}


def harness_by_name(name: str) -> str | None:
    path = name.replace("\\", "/")
    return next((key for key, pattern in _BY_NAME.items() if re.search(pattern, path)), None)


def harness_by_content(text: str) -> str | None:
    return next((key for key, pattern in _BY_CONTENT.items() if re.search(pattern, text, re.MULTILINE)), None)


def guess_scope(name: str, harness: str) -> Scope:
    path = name.replace("\\", "/")
    if re.search(r"managed-settings|requirements\.toml$|^/etc/", path):
        return "managed"
    if path.endswith(".local.json"):
        return "local"
    if re.search(r"(^~|^/root|^/(home|Users)/[^/]+)/\.|(^|/)\.config/", path):
        return "user"
    if harness in ("codex", "dsh") and ".codex/" not in path:
        return "user"  # where these two keep most of their config
    return "project"
