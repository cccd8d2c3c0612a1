"""Shortening the tool results in a request to a model. The proxy and the middleware share it."""
