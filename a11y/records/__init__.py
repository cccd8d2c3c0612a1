"""Tables, grids and lists of cards as data, and the pagers that lead through them."""
