"""The interpreter: the definition of what a rules graph means."""
