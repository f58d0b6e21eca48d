"""Simulated victims, zombies and a stalker. They are a model, and `habits` has all its numbers."""
