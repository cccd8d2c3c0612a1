"""What every package shares: errors, text, words and files. It imports none of them."""
