"""Telling a symbol's ink from its paper, whatever the light, the polarity and the noise."""
