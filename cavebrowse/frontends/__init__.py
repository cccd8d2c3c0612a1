"""The ways in: the command line, Python, MCP and HTTP."""
