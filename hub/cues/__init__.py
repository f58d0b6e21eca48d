"""Sound, pictures, light and messages at the moments that the game file names. See docs/cues.md."""
