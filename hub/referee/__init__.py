"""The one way through for every input: decide it at its time, store it, and only then answer."""
