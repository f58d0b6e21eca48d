"""The rules of Puzzles. They are pure: no clock, disk or network."""
