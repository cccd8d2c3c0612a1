"""The HTTP proxy between an agent and its model's provider."""
