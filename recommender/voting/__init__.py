"""What a reader does with a paper: votes, the reading list and its copies, and Teach."""
