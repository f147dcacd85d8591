"""ADE: drugs and their adverse effects, in the ten folds that published scores use."""

from functools import partial
from itertools import accumulate
from typing import Any, ClassVar

from hf_bioevents.corpora.builder import About, CorpusBuilder, Splits
from hf_bioevents.corpora.folds import fold_id
from hf_bioevents.corpora.json_lists import read_json_list
from hf_bioevents.corpora.source import Source

HOME = "https://lavis.cs.hs-rm.de/storage/spert/public/datasets/ade/"
# A fold trains on the other folds' test sentences, so these files are the whole corpus.
FILES = tuple(f"ade_split_{fold}_test.json" for fold in range(10))


class Ade(CorpusBuilder):
    about = About(
        title="ADE: Adverse Drug Effects",
        description="Sentences from medical case reports, with drugs, adverse effects and the "
        "relations between them.",
        makers="Gurulingappa et al. (2012), with tokens and folds by Eberts and Ulges (2020)",
        homepage=HOME,
        remarks=(
            "An id such as `fold3-83` names the fold that tests on the sentence, and its original "
            "number. `ade` is fold 0, and `ade-0` to `ade-9` are the ten folds.",
            "The text is the tokens with a space between them, as in `l - dopa`. Entities can "
            "overlap. A relation's head is the adverse effect, and its tail the drug.",
        ),
    )
    urls = tuple(HOME + name for name in FILES)
    sizes: ClassVar = {"train": 3845, "test": 427}
    folds = len(FILES)

    def read_splits(self, source: Source) -> Splits:
        test, *others = (
            read_json_list(source, name, partial(_sentence, fold))
            for fold, name in enumerate(FILES)
        )
        train = (document for fold in others for document in fold)
        # In the order of `take_fold`, so that `ade` and `ade-0` are the same.
        return {
            split: sorted(documents, key=lambda document: str(document.id))
            for split, documents in (("train", train), ("test", test))
        }


def _sentence(fold: int, record: dict[str, Any]) -> dict[str, Any]:
    starts = [0, *accumulate(len(token) + 1 for token in record["tokens"])]
    return {
        "id": fold_id(fold, record["orig_id"]),
        "text": " ".join(record["tokens"]),
        "entities": [
            {
                "id": f"T{number}",
                "type": entity["type"],
                "start": starts[entity["start"]],
                "end": starts[entity["end"]] - 1,
            }
            for number, entity in enumerate(record["entities"], 1)
        ],
        "relations": [
            {
                "id": f"R{number}",
                "type": relation["type"],
                "head": f"T{relation['head'] + 1}",
                "tail": f"T{relation['tail'] + 1}",
            }
            for number, relation in enumerate(record["relations"], 1)
        ],
    }
