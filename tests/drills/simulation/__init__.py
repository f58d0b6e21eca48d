"""A hub and its nodes on a simulated clock, network and disk, so that a seed replays exactly."""

SYNCS = ("sync", "folder-sync", "node-sync")
"""What `--without` can take out: the journal's sync, that of the hub's folders, or a node's."""
