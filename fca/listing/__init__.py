"""Results as rows of text, CSV or JSON."""
