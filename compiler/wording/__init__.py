"""Putting a game into the words of one language."""
