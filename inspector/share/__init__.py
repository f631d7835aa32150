"""A case as something to hand over: the link, what goes in it, and what is redacted first."""
