"""The rules graph: the one form of a game that every back end runs."""
