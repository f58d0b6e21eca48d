"""What goes across the rounds of an evening: scores, turns as the stalker, and hunts."""
