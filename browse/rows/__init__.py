"""Reading a list's rows, and going through all of its pages."""
