"""Arrays in, scores out. `model` is the place to start reading; docs/ranking.md has the maths."""
