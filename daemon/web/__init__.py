"""The web inbox. `links` and `tokens` import no Flask, since every message needs them."""
