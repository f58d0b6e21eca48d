"""What the hub keeps on disk: one SQLite journal for each round, and backups of the last."""
