"""See why a tool call failed, and what changed between two tool lists."""
