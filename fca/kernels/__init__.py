"""Compiled loops over plain arrays. Private: import late, since numba is slow to load."""
