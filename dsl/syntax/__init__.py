"""From text to a tree of lines, each of which is parsed when it is first needed."""
