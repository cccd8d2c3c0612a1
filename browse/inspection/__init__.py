"""What a developer asks of a page: its faults, its styles and its sources."""
