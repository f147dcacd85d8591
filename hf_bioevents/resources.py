"""Finds the folders that ship with the package."""

from pathlib import Path

PACKAGE = Path(__file__).parent
BUNDLED_MODEL = PACKAGE / "pretrained"


def shipped_folder(name: str) -> Path:
    """`recipes` or `dataset_scripts`: inside the package once installed, beside it in a clone."""
    inside = PACKAGE / name
    return inside if inside.is_dir() else PACKAGE.parent / name
