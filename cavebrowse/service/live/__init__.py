"""The live view: a page on loopback where a person watches a session and takes over."""
