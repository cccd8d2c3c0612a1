"""Tabs and frames: navigating, settling, dialogs, downloads and the console."""
