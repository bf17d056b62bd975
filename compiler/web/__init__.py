"""The playtest page: one file that runs the game's WebAssembly in a browser."""
