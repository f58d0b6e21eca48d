"""`pfahler demo`: a real hub, with simulated nodes and players."""
