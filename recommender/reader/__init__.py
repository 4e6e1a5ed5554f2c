"""What belongs to one reader: settings, library, votes, saved papers and the export."""
