"""The played tier: findings that come with a game that shows them."""
