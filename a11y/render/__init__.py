"""Lines become text within a token budget."""
