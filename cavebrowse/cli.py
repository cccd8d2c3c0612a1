"""Installed commands name `cavebrowse.cli:main`, so that name stays."""

from cavebrowse.frontends.cli import main

__all__ = ["main"]
