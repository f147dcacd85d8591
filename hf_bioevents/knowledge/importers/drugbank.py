"""The vocabulary of DrugBank's Open Data."""

from ...formats.strict import File
from .draft import Draft
from .semantic_types import DRUG

HEADINGS = {"id": ("drugbankid",), "name": ("commonname",), "aliases": ("synonyms",)}
NEEDED = ("id", "name")


def import_drugbank(file: File, draft: Draft) -> None:
    for line, row in file.table(HEADINGS, NEEDED)[1]:
        if not (row["id"] and row["name"]):
            raise file.fault(line, "the drug has no id or no name; fetch the file again.")
        draft.add(f"DRUGBANK:{row['id']}", row["name"], row["aliases"].split("|"), [DRUG])
    draft.sources["DrugBank vocabulary"] = None
