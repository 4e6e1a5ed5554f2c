"""The web inbox. `links` imports no Flask, since every message needs it."""
