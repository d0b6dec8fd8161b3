"""Compiled loops over plain arrays; private."""
