"""`Browser` and `AsyncBrowser`, the Python clients of the service."""
