"""Writes a model's card from its config."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCardData

_MARK = "<!-- Written by hf_bioevents on each save. Remove this line to keep your own edits. -->"


def write_card(
    model: Any, folder: Path, repo_id: str | None = None, tags: Sequence[str] = ()
) -> None:
    """Write README.md, unless the folder has one that somebody else wrote."""
    path = folder / "README.md"
    if not path.exists() or _MARK.encode() in path.read_bytes():
        path.write_text(render_card(model, repo_id, tags), encoding="utf-8")


def render_card(model: Any, repo_id: str | None = None, tags: Sequence[str] = ()) -> str:
    config = model.config
    origin = config.provenance or {}
    metadata = ModelCardData(
        library_name="transformers",
        base_model=origin.get("encoder"),
        license=origin.get("license"),
        tags=["hf_bioevents", config.model_type, model.pipeline_task, *tags],
    )
    lines = [
        f"---\n{metadata.to_yaml()}\n---\n{_MARK}\n",
        f"# {type(model).__name__}\n\n{model.summary}\n",
        "```python\nfrom transformers import pipeline\n",
        f'extract = pipeline(model="{repo_id or "path/to/this/folder"}", trust_remote_code=True)',
        f"extract({model.sample_call})\n```\n",
        "That needs only torch and transformers. With the hf_bioevents package, "
        "`hf_bioevents.load(...)` gives the same pipeline and runs no code from here.\n",
    ]
    training = [f"Encoder: {origin['encoder']}"] if origin.get("encoder") else []
    training += [f"Word vectors: {origin['word_vectors']}"] if origin.get("word_vectors") else []
    training += [f"Corpus: {credit}" for credit in origin.get("corpora", ())]
    training += [f"Licence of the weights: {origin['license']}"] if origin.get("license") else []
    lines += _section("Training", training)
    scores = origin.get("scores", {})
    lines += _section("Scores", (f"{name}: {100 * value:.1f}" for name, value in scores.items()))
    lines += _section("Departures from the paper", config.departures())
    labels = [
        f"{kind.replace('_', ' ').capitalize()}: {', '.join(names)}"
        for kind, names in config.schema["corpora"][0].items()
        if kind.endswith("_types") and names
    ]
    return "\n".join(lines + _section("Labels", labels))


def _section(title: str, items: Iterable[str]) -> list[str]:
    """Labels and corpus names are users' text, so Markdown and HTML in them are escaped."""
    escaped = [re.sub(r"([\\`*<>\[\]&])", r"\\\1", " ".join(item.split())) for item in items]
    return [f"## {title}\n", *(f"- {item}" for item in escaped), ""] if escaped else []
