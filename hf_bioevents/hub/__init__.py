"""What makes a saved model self-contained: its code and its card."""
