"""The fault drills: ./dev drill. docs/figures.md says what they do and what they found."""
