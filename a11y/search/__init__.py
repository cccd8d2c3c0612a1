"""Answering a query with the best matching parts of a page."""

from a11y.search.answer import answer, further_matches

__all__ = ["answer", "further_matches"]
