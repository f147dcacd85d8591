"""Matching rules, and the modules for `evaluate.load`."""
