"""What some agents need on disk before they take our address.

Each module has a `prepared(launch, call, folder)`, a context manager that gives the launch to run.
`folder` is private, and goes when the agent has ended.
"""
