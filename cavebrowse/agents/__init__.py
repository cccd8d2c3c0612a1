"""Working with agent hosts: their settings, skills, hooks, transcripts and memory files."""
