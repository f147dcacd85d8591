"""The `bioevents` command."""
