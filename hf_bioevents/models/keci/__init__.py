"""KECI: joint entities and relations with knowledge-enhanced collective inference."""
