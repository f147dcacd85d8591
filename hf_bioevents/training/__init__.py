"""Recipes, training data and the Trainer."""
