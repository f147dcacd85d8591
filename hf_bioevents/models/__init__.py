"""One folder a paper, on a shared base."""
