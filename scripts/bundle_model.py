"""Make a trained model the one that ships in the package.

    bioevents train cpje-bundled && python scripts/bundle_model.py runs/cpje-bundled

The package has the code, so the copy leaves out the model's own and the entries that point to it.
"""

import json
import shutil
import sys
from pathlib import Path

TARGET = Path(__file__).parent.parent / "hf_bioevents" / "pretrained"
LIMIT = 50 * 2**20


def main(source: Path) -> None:
    if (size := (source / "model.safetensors").stat().st_size) >= LIMIT:
        sys.exit(f"The weights have {size / 2**20:.1f} MiB; train with --save_half.")
    for name in ("model.safetensors", "tokenizer.json", "tokenizer_config.json"):
        shutil.copyfile(source / name, TARGET / name)
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    del config["auto_map"], config["custom_pipelines"]
    (TARGET / "config.json").write_text(json.dumps(config, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
