"""What the box holds beside the deck: boards, tracks, mats, counters and keys for dice."""
