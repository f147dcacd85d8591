"""The dataset card of a built corpus."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import yaml
from datasets import DatasetDict
from jinja2 import Template

from .builder import About

_TEMPLATE = Path(__file__).parent / "templates" / "dataset_card.md.jinja"
_KINDS = ("entities", "events", "relations", "subjects")


def render_card(
    name: str, about: About, corpus: DatasetDict, configs: Mapping[str, Mapping[str, str]]
) -> str:
    """`configs` holds each configuration's files by split."""
    header = {
        "pretty_name": about.title,
        "license": about.licence_id,
        **({"language": [about.language]} if about.language else {}),
        "task_categories": ["token-classification"],
        "tags": ["information-extraction", "hf_bioevents"],
        "configs": [
            {
                "config_name": config,
                "data_files": [{"split": split, "path": path} for split, path in files.items()],
            }
            for config, files in configs.items()
        ],
    }
    sizes = {split: Counter(documents=len(rows)) for split, rows in corpus.items()}
    types: dict[str, Counter[str]] = {kind: Counter() for kind in _KINDS}
    for split, rows in corpus.items():
        for row in rows:
            for kind in _KINDS:
                sizes[split][kind] += len(row[kind] or ())
                types[kind].update(a.get("type") or a.get("event_type") for a in row[kind] or ())
    template = Template(_TEMPLATE.read_text("utf-8"), trim_blocks=True, keep_trailing_newline=True)
    return template.render(
        header=yaml.safe_dump(header, sort_keys=False, allow_unicode=True),
        name=name,
        about=about,
        sizes=sizes,
        types={kind: counts for kind, counts in types.items() if counts},
    )
