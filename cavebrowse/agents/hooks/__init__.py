"""Hooks for Claude Code. They run on every prompt and command, so only `installer` imports much."""
