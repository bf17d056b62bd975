"""What unlocks what, as the designer wrote it."""
