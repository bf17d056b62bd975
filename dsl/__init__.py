"""From text to a checked program. Nothing here prints, exits or writes a file."""
