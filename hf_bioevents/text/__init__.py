"""The document type, and the cutting of text into sentences and words."""
