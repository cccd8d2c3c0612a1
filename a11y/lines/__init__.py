"""The tree is laid out as lines: a paragraph, row or list item is one line."""
