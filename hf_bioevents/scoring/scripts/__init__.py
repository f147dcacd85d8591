"""One script a metric. `evaluate.load` copies it elsewhere, so its imports are absolute."""
