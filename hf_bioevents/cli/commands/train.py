"""`bioevents train`."""

import typer

# The recipe's parser reads every argument, `--help` too.
CONTEXT = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}


def command(context: typer.Context) -> None:
    """Train a model from a recipe, as `accelerate launch train.py RECIPE` does."""
    from ...training.run import train

    train(context.args)
