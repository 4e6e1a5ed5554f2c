"""Everything that is kept: tables, queries and migrations. No SQL stands anywhere else."""
