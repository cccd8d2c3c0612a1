"""`serve`: MCP over Streamable HTTP, and a JSON route for each operation."""
