"""Runs an agent behind a private proxy, once (`wrap`) or twice (`trial`)."""
