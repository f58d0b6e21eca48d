"""Rounds that simulated players play in memory, and the report on them."""
