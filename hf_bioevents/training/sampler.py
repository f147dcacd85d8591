"""The order of examples in each epoch."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from torch.utils.data import Sampler

# Examples are sorted by length within this many batches, so little of a batch is padding.
_SORTED_BATCHES = 40


class MixingSampler(Sampler[int]):
    """An epoch has all of the main corpus and a capped share of each auxiliary one.

    An auxiliary that is larger than its cap is gone through over several epochs. From the epoch
    `main_only_from`, the main corpus fills their places, so that all epochs are equally long. The
    order depends only on the seed and the epoch, so a resumed run repeats it.

    With `separate`, a batch holds one corpus only, and each one's share is filled to whole batches.
    """

    def __init__(
        self,
        lengths: Sequence[Sequence[int]],
        shares: Sequence[float],
        main_only_from: float,
        batch_size: int,
        seed: int,
        epoch: Callable[[], int],
        separate: bool = False,
    ) -> None:
        """`lengths[c]` has the lengths of corpus c's examples, which follow those of c − 1."""
        self._lengths = [length for corpus in lengths for length in corpus]
        self._sizes = [len(corpus) for corpus in lengths]
        main, *others = self._sizes
        caps = [max(1, round(share * main)) for share in shares]
        self._quotas = [main, *(min(size, cap) for size, cap in zip(others, caps, strict=True))]
        if separate:
            self._quotas = [math.ceil(quota / batch_size) * batch_size for quota in self._quotas]
        self._separate = separate
        self._main_only_from, self._batch_size = main_only_from, batch_size
        self._seed, self._epoch = seed, epoch

    def __len__(self) -> int:
        return sum(self._quotas)

    def __iter__(self) -> Iterator[int]:
        epoch = self._epoch()
        rng = random.Random(f"{self._seed} {epoch}")
        quotas = [len(self)] if epoch >= self._main_only_from else self._quotas
        pools = []
        for corpus, quota in enumerate(quotas):
            first, size = sum(self._sizes[:corpus]), self._sizes[corpus]
            cycle = random.Random(self._seed).sample(range(first, first + size), size)
            pools.append([cycle[(epoch * quota + step) % size] for step in range(quota)])
        if not self._separate:
            pools = [list(chain.from_iterable(pools))]
        batches = [batch for pool in pools for batch in self._batches(pool, rng)]
        # The last may be short, and the loader cuts at multiples of the size.
        last = [] if self._separate else batches.pop()
        rng.shuffle(batches)
        return chain(*batches, last)

    def _batches(self, chosen: list[int], rng: random.Random) -> Iterator[list[int]]:
        rng.shuffle(chosen)
        size = self._batch_size
        for start in range(0, len(chosen), size * _SORTED_BATCHES):
            group = chosen[start : start + size * _SORTED_BATCHES]
            group.sort(key=self._lengths.__getitem__)
            yield from (group[offset : offset + size] for offset in range(0, len(group), size))
