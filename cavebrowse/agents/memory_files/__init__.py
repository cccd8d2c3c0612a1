"""`compress-file`: shortens the prose of a memory file, and nothing else in it."""
