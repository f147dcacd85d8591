"""Att-MAM and its baselines: relation classification that borrows from other corpora."""
