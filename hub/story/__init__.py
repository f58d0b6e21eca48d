"""A round once it is over: its story, its journal as a spreadsheet, and the shelf of past rounds."""
