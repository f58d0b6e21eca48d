"""Everything that happens without players: planning, rehearsing and the demo."""
