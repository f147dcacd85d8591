"""`python -m hf_bioevents` is the `bioevents` command."""

from .cli.main import main

if __name__ == "__main__":
    main()
