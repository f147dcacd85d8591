"""CPJE: conditional probability joint extraction of nested events."""
