"""The jobs of the command line, for Python. docs/api.md names all that is public."""
