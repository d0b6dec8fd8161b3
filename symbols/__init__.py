"""Images and learning, built on the `fca` engine."""
