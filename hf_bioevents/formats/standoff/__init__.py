"""Standoff annotations: brat's `.ann`, and the BioNLP shared tasks' `.a1` and `.a2`."""

from .folders import check_folder, read_document, read_folder, read_predictions
from .writing import write_bionlp, write_brat

__all__ = [
    "check_folder",
    "read_document",
    "read_folder",
    "read_predictions",
    "write_bionlp",
    "write_brat",
]
