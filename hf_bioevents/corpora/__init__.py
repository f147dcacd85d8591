"""Corpora as Hugging Face datasets: building, saving, loading and publishing them."""
