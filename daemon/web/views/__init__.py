"""A module for each group of pages. A view reads the request, calls a use case and renders."""
