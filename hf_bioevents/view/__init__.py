"""Pictures of annotated text, as self-contained HTML."""
