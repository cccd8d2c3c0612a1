"""`learn`: reads agents' transcripts and ranks where their tokens went."""
