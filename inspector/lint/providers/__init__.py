"""The providers' rules, as data: one table for each, with the source of every rule and how sure it is."""

from inspector.lint.providers.anthropic import ANTHROPIC, ANTHROPIC_STRICT
from inspector.lint.providers.bedrock import BEDROCK
from inspector.lint.providers.gemini import GEMINI
from inspector.lint.providers.mcp import MCP
from inspector.lint.providers.openai import OPENAI, OPENAI_STRICT
from inspector.lint.rules import Provider, Rule

PROVIDERS: dict[str, Provider] = {
    provider.id: provider for provider in (OPENAI, OPENAI_STRICT, ANTHROPIC, ANTHROPIC_STRICT, GEMINI, BEDROCK, MCP)
}

# By provider, then by id.
RULES: dict[str, dict[str, Rule]] = {
    name: {rule.id: rule for rule in provider.rules + provider.strict_rules + provider.history_rules}
    for name, provider in PROVIDERS.items()
}
