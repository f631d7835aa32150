"""The snapshot file: stable from run to run, so that git shows only what the server changed."""

import json
import re
from collections.abc import Mapping

from inspector.model.values import Json
from inspector.snapshot.protocol import Listing

_SECRET_NAME = re.compile(r"auth|cookie|key|pass|secret|token", re.IGNORECASE)
_AUTH_SCHEME = re.compile(r"^(bearer|basic|token) +", re.IGNORECASE)
_SHORTEST_SECRET = 8


def snapshot_text(listing: Listing) -> str:
    snapshot = {
        "format": "toolcall-inspector-snapshot",
        "version": 1,
        "protocolVersion": listing.protocol_version,
        "serverInfo": listing.server_info,
        "instructions": listing.instructions,
        "tools": sorted(listing.tools, key=_name),
    }
    return json.dumps(snapshot, indent=2, ensure_ascii=False) + "\n"


def without_values(text: str, given: Mapping[str, str]) -> str:
    """`text` with each header or environment value that a server echoed replaced by `${NAME}`."""
    for name, whole in sorted(given.items(), key=lambda item: -len(item[1])):
        value = _AUTH_SCHEME.sub("", whole)
        # A setting such as MODE=production is an ordinary word, which descriptions may use too.
        if len(value) >= _SHORTEST_SECRET and (_SECRET_NAME.search(name) or not value.isalpha()):
            for spelling in (json.dumps(value, ensure_ascii=False)[1:-1], value):
                text = text.replace(spelling, f"${{{name}}}")
    return text


def _name(tool: Json) -> str:
    return str(tool.get("name", "")) if isinstance(tool, dict) else ""
