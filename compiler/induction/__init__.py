"""Proves claims about every position of a game by induction over its rules, with a SAT solver."""
