"""Launching a Chrome or attaching to one, and what differs between systems."""
