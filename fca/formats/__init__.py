"""Context files, one module per format."""
