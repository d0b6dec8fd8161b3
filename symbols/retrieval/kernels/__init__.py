"""Compiled loops over plain arrays. Private."""
