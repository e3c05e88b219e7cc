"""The `trueup` command, and the MCP server that it starts."""
