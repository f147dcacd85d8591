"""accelerate launch train.py recipes/cpje-mlee.yaml [--option ...]"""

import sys

from hf_bioevents.cli.main import run_for_user
from hf_bioevents.training.run import train

if __name__ == "__main__":
    run_for_user(lambda: train(sys.argv[1:]))
