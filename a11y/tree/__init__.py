"""Chrome's payload becomes a pruned tree of text, controls and blocks."""
