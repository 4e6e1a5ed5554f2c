"""Finds stored papers by words, by likeness to a paper, and by closeness to a draft."""
