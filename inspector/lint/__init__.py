"""Reviews tool definitions: whether providers would accept them, and whether they are good contracts."""

from inspector.lint.providers import PROVIDERS
from inspector.lint.report import Review, ToolReview
from inspector.lint.review import review_tools, tool_findings

__all__ = ["PROVIDERS", "Review", "ToolReview", "review_tools", "tool_findings"]
