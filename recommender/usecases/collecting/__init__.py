"""Papers on their way into the store: from services, files and lookups."""
