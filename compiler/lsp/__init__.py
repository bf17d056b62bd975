"""The language server. Only `server.py` and `messages.py` know the protocol."""
