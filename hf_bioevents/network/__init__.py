"""From nested events to signed edges, with the sentences that state them."""
