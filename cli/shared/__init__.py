"""What several groups of commands share: options, inputs and output."""
