"""Nested biomedical events from raw text, through the Hugging Face interfaces."""
