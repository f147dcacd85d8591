"""Long runs: input cut into shards, annotated here or on a cluster, and saved so as to resume."""
