"""Symbol recognition: image, glyph, words, filtered context, concepts, label."""
