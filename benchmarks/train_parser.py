"""Train a small Stanza tokenizer, tagger and parser, for where Stanza's own cannot be downloaded.

    python benchmarks/train_parser.py CRAFT_FOLDER OUTPUT

CRAFT_FOLDER holds `conllu/` and the `craft-ids-*.txt` lists. With STANZA_RESOURCES_DIR=OUTPUT, a
model whose `stanza_package` is "local" uses the result.
"""

import argparse
import json
import re
from collections.abc import Sequence
from pathlib import Path

from stanza.models import parser, tagger, tokenizer

PACKAGE = "local"
STEPS = {"tokenize": 800, "pos": 1500, "depparse": 3000}


def write_token_labels(treebank: Path) -> tuple[Path, Path]:
    """Stanza's tokenizer learns from text with a digit a character: 1 ends a word, 2 a sentence."""
    texts, labels = [], []
    for sentence in treebank.read_text(encoding="utf-8").strip().split("\n\n"):
        text = label = ""
        for row in re.findall(r"^\d+\t.*", sentence, flags=re.MULTILINE):
            columns = row.split("\t")
            gap = "" if "SpaceAfter=No" in columns[9] else " "
            text += columns[1] + gap
            label += "0" * (len(columns[1]) - 1) + "1" + "0" * len(gap)
        texts.append(text.rstrip())
        labels.append(label[: len(texts[-1]) - 1] + "2")
    paths = treebank.with_suffix(".txt"), treebank.with_suffix(".labels")
    for path, rows in zip(paths, (texts, labels), strict=True):
        path.write_text("\n\n".join(rows) + "\n\n", encoding="utf-8")
    return paths


def train(
    processor: str,
    data: Path,
    held_out: Path,
    output: Path,
    steps: int,
    width: int,
    flags: str = "",
) -> None:
    """Train one of Stanza's processors, and list the package in `output`'s resources.json.

    `flags` are further options for Stanza's tagger or parser.
    """
    common = ["--lang", "en", "--shorthand", f"en_{PACKAGE}", "--cpu"]
    common += ["--save_dir", str(output / "en" / processor), "--save_name", f"{PACKAGE}.pt"]
    every = str(max(1, steps // 5))
    if processor == "tokenize":
        text, labels = write_token_labels(data)
        dev_text, dev_labels = write_token_labels(held_out)
        (output / "mwt.json").write_text("[]")
        files = ["--txt_file", text, "--label_file", labels, "--dev_txt_file", dev_text]
        files += ["--dev_label_file", dev_labels, "--dev_conll_gold", held_out]
        files += ["--conll_file", output / "tokens.conllu", "--mwt_json_file", output / "mwt.json"]
        sizes = f"--steps {steps} --eval_steps {every} --hidden_dim {width // 3} --lr0 0.005"
        tokenizer.main([*common, *map(str, files), *sizes.split()])
    else:
        common += ["--train_file", str(data), "--eval_file", str(held_out), "--no_pretrain"]
        common += f"""--hidden_dim {width} --deep_biaff_hidden_dim {width // 2} --num_layers 2
            --word_emb_dim {width // 2} --word_cutoff 2 --dropout 0.2 --word_dropout 0.1
            --max_steps {steps} --eval_interval {every} {flags}""".split()
        if processor == "pos":
            sizes = f"--batch_size 32 --char_hidden_dim {width // 3} --char_emb_dim 24"
            tagger.main([*common, *sizes.split(), "--composite_deep_biaff_hidden_dim", "16"])
        else:
            parser.main([*common, "--batch_size", "700", "--no_char", "--no_checkpoint"])
    models = {name: {PACKAGE: {}} for name in STEPS}
    packages = {PACKAGE: dict.fromkeys(STEPS, PACKAGE) | {"lemma": "identity"}}
    resources = {
        "en": {**models, "lemma": {"identity": {}}, "packages": packages, "lang_name": "en"}
    }
    (output / "resources.json").write_text(json.dumps(resources))


def join_split(craft: Path, split: str, target: Path, documents: int | None = None) -> Path:
    """Write the first `documents` articles of one of CRAFT's splits into one file."""
    ids = (craft / f"craft-ids-{split}.txt").read_text().split()[:documents]
    parts = [(craft / "conllu" / f"{id_}.conllu").read_text(encoding="utf-8") for id_ in ids]
    target.write_text("".join(part.strip() + "\n\n" for part in parts), encoding="utf-8")
    return target


def main(argv: Sequence[str] | None = None) -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("craft", type=Path)
    options.add_argument("output", type=Path)
    options.add_argument("--processors", nargs="+", default=list(STEPS), choices=list(STEPS))
    args = options.parse_args(argv)
    args.output.mkdir(parents=True, exist_ok=True)
    for name in args.processors:
        data = join_split(args.craft, "train", args.output / f"{name}-train.conllu")
        held_out = join_split(args.craft, "dev", args.output / f"{name}-dev.conllu", documents=2)
        train(name, data, held_out, args.output, STEPS[name], width=160)


if __name__ == "__main__":
    main()
