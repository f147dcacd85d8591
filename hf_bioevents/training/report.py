"""Words for the tally that a processor keeps while it encodes gold."""

from collections import Counter


def describe_tally(tally: Counter[str]) -> list[str]:
    """A key is a kind of annotation ("events") or a kind with a reason ("events: why")."""
    lines = []
    for key, count in sorted(tally.items()):
        kind, _, reason = key.partition(": ")
        if reason:
            share = f" of {tally[kind]} ({count / tally[kind]:.1%})" if tally[kind] else ""
            lines.append(f"Cannot fully use {count}{share} {kind}: {reason}.")
    return lines or ["All of the gold is usable."]
