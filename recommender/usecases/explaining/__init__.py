"""What the ranking makes of a reader, and how well it works for them."""
