"""Recommendations as terminal text, files, mail and chat, and the channels that take them."""
