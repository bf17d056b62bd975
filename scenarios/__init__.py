"""The bundled games and the standard phrases, as `.rules` files and icons."""
