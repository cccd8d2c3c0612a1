"""The MCP tools. Only `server` and `stdio` load the SDK, which takes a second or two."""
