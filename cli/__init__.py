"""The `fca` command. Each module parses options, calls the library and prints."""
