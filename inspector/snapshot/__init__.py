"""Lists a live MCP server's tools. This is the only code that starts a program or opens a connection."""
