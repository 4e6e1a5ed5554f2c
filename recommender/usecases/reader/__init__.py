"""One reader: their profile, library, votes, lists and history."""
