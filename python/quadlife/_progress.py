"""Showing how far a long call has got."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

Progress: TypeAlias = bool | Callable[[int, int | None], object]
"""True for a bar, or a function that is given the amount done and the total, if that is known."""

_BAR = "{desc}{percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


@contextmanager
def reporting(
    progress: Progress, start: int, total: int | None
) -> Iterator[Callable[[int], object] | None]:
    """Gives a function to call with a count that goes from `start` to `start + total`."""
    if not progress:
        yield None
    elif callable(progress):
        yield lambda reached: progress(reached - start, total)
    else:
        from tqdm.auto import tqdm  # It takes longer to import than the rest of the package.

        # The bar holds a fraction, because the counts may be too large for a float.
        with tqdm(total=1 if total else None, bar_format=_BAR if total else "{elapsed}") as bar:
            yield lambda reached: bar.update((reached - start) / total - bar.n if total else 1)
            bar.update(1 - bar.n if total else 0)
