"""Writes a bundle for each Pi: a folder with its settings, the program and an installer."""
