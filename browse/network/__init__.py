"""Requests: their log, their credentials, and the rules that stop them."""
