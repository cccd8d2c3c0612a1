"""Flows as files: their format and parameters, the data that they run on, and what a run leaves."""
