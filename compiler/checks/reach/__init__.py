"""What can ever happen, overestimated: whatever this leaves out is impossible."""
