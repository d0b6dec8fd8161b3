"""Drives the search kernels: one thread's walk, sharing it among threads, and the result."""
