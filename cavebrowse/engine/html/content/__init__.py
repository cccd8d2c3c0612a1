"""Tells a page's content from what surrounds it."""
