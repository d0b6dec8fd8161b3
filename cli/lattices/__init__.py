"""The commands that build lattices and ask them questions."""
