"""`fca spot`: pattern spotting."""
