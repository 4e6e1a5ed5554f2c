"""Learns from the papers you liked, and ranks new ones."""
