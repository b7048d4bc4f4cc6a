"""What was asked, what was answered and what was true: the records, and their file."""
