"""The static tier: findings that need no game to be played."""
