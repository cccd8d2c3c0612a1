"""Handlers of the browser operations. They run in the service."""
