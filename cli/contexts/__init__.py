"""The commands that make contexts from tables and from other contexts."""
