"""Builds a knowledge base from vocabularies, with one module for each kind of source."""
