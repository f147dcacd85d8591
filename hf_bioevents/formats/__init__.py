"""One module a file format, reading beside writing."""
