"""Comparing and reading pipeline results."""

import pytest


def assert_same(found, expected, tolerance=1e-4):
    """Equal in every part, with scores within the tolerance."""
    if isinstance(expected, dict):
        assert found.keys() == expected.keys()
        for key in expected:
            assert_same(found[key], expected[key], tolerance)
    elif isinstance(expected, list):
        assert len(found) == len(expected)
        for one, other in zip(found, expected, strict=True):
            assert_same(one, other, tolerance)
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, abs=tolerance)
    else:
        assert found == expected


def outermost(result):
    """The events that are nobody's argument, as in "induces(Cause=VEGF, Theme=angiogenesis())"."""
    by_id = {item["id"]: item for item in result["entities"] + result["events"]}

    def spell(item):
        if "trigger" not in item:
            return item["text"]
        arguments = ", ".join(f"{a['role']}={spell(by_id[a['ref']])}" for a in item["arguments"])
        return f"{'not ' * item['negated']}{item['trigger']['text']}({arguments})"

    inner = {argument["ref"] for event in result["events"] for argument in event["arguments"]}
    return [spell(event) for event in result["events"] if event["id"] not in inner]
