"""An MFRC522 and its tags in software, register by register, for work with no hardware."""
