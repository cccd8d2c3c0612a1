"""Reading a page, and asking Chrome for as little as gives a true tree."""
