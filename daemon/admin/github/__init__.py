"""Sending the digests from GitHub Actions: the repository, its export, and its state in git."""
