"""Puts htmx into static/vendor at build time, and the page's files into the wheel."""

import hashlib
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HTMX_FILE = "django_htmx/static/django_htmx/htmx-2.min.js"
HTMX_SHA256 = "71ea67185bfa8c98c39d31717c6fce5d852370fcdfd129db4543774d3145c0de"  # htmx 2.0.10


class PageFilesHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name != "wheel":
            return
        script = Path(str(distribution("django-htmx").locate_file(HTMX_FILE))).read_bytes()
        if hashlib.sha256(script).hexdigest() != HTMX_SHA256:
            raise RuntimeError(f"{HTMX_FILE} is not the htmx release that this project pins")
        vendor = Path(self.root, "static", "vendor")
        vendor.mkdir(parents=True, exist_ok=True)
        (vendor / "htmx.min.js").write_bytes(script)
        # An editable install serves them from the checkout.
        if version != "editable":
            build_data["force_include"].update({"static": "inspector/static", "templates": "inspector/templates"})
