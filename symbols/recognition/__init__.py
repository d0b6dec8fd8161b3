"""Symbol recognition: image, glyph, words, filtered context, descent, label."""
