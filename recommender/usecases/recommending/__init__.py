"""From stored papers and a reader's opinions to a ranked list."""
