"""One pipeline a task, on one batching base."""
