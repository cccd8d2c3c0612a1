"""Finding, starting and talking to the service. Imports next to nothing."""
