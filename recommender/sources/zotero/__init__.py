"""A Zotero library, group or collection, through the web API or the running program."""
