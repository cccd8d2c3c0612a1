"""Which element a uid or a locator means, and whether it is still the same one."""
