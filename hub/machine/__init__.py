"""The computer that the hub runs on: its power, its firewall, and whatever else can spoil a game."""
