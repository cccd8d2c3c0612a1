"""Installed hooks run `python -m cavebrowse.kit.hooks`, so that name stays."""
