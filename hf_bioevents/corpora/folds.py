"""Cross-validation: the id of a document begins with the fold that tests on it."""

from datasets import Dataset, DatasetDict, concatenate_datasets

from ..text.errors import InputError


def fold_id(fold: int, id_: object = "") -> str:
    return f"fold{fold}-{id_}"


def take_fold(corpus: DatasetDict, fold: int) -> DatasetDict:
    """Split any one fold of a corpus anew, as another fold's `train` and `test`."""
    rows = concatenate_datasets(list(corpus.values())).data.table.sort_by("id")
    tested = [id_.startswith(fold_id(fold)) for id_ in rows["id"].to_pylist()]
    if not any(tested):
        raise InputError(f"the corpus has no document of fold {fold}; build it again.")
    masks = {"train": [not t for t in tested], "test": tested}
    return DatasetDict({name: Dataset(rows.filter(m), split=name) for name, m in masks.items()})
