"""GMAM: the subject of an event, by gated multi-level attention."""
