"""The knowledge base: concepts, their names and their relations."""
