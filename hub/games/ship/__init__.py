"""Ship, a weekend convention game."""
