"""The commands that find, check and explore rules."""
