"""Brings papers into the store, from services, from files and by lookup."""
