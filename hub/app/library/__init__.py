"""`pfahler open`: a folder of games, edited and played in the browser."""
