"""A game with only its story left in it: what each step needs, gives and spends."""
