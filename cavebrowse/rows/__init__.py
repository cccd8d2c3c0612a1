"""What is done with a table once it is read: numbers, SQL and files."""
