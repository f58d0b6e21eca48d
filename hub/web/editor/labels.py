"""Words for the keys that every game's file has, where its model gives none."""

LABELS = {
    "safety": "Safety",
    "safety.phone": "The organiser’s phone",
    "timezone": "Time zone",
}

HELP = {
    "safety": "These go on every card and phone. Fill in all three before you print.",
    "players": "Everybody who plays. Add them one by one, or bring them in from a spreadsheet.",
    "nodes": "A node is a reader with a light. With none, the game is played by phone.",
    "cues": "A cue plays a sound, flashes the lights or sends a message when something happens.",
    "tags": "One a line, such as 04:A2:3B:1A. It is easier to enrol them by tapping.",
}


def spelt_out(key: str) -> str:
    """Return a key as a label: "retreat_max_s" is "Retreat max, in seconds"."""
    words = key.removesuffix("_s").replace("_", " ").capitalize()
    return f"{words}, in seconds" if key.endswith("_s") else words
