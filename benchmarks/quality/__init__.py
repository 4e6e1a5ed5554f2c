"""How well the product ranks, beside other recipes. docs/ranking.md holds the results."""
