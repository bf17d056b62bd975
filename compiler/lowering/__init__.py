"""From the checked program to the rules graph. `game.lower` is the way in."""
