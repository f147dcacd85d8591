"""Which encoders each task reads. Task 0 is the main one."""

VARIANTS = ("stm", "gem", "fsm", "spm", "mam", "att-mam")


def encoders_by_task(variant: str, tasks: int) -> list[list[str]]:
    """The encoders' names. STM has the main task alone."""
    private = [f"private_{task}" for task in range(tasks)]
    if variant == "stm":
        return [private[:1]]
    if variant in ("gem", "fsm"):
        return [["shared"]] * tasks
    if variant == "spm":
        return [[own, "shared"] for own in private]
    with_main = [f"shared_{task}" for task in range(1, tasks)]
    return [[private[0], *with_main], *map(list, zip(private[1:], with_main, strict=True))]
