"""Files as users have them stored. Every release must open them whole, so they are never changed."""
