"""Recommendations as people and programs read them: terminal, files, e-mail and chat."""
