"""`fca symbols`: the recogniser."""
