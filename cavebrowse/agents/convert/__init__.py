"""`convert`: draws a skill's body as PNG pages, where an image costs fewer tokens than its text."""
