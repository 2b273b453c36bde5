"""Soup search, in this process or over an executor."""

import secrets
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future
from itertools import islice
from typing import NamedTuple

from . import _core
from ._arguments import FilePath, natural
from ._engines import DEFAULT, options
from ._progress import Progress, reporting
from .errors import InputError, LimitError
from .pattern import Pattern

# An executor gets about this many tasks, of these sizes, and at most this many at a time.
_TASKS = 256
_FEWEST_SOUPS, _MOST_SOUPS = 500, 100_000
_MOST_PENDING = 4096

_PATTERNS_AT_ONCE = 1024


class Tally(NamedTuple):
    """One kind of object in a census."""

    apgcode: str
    name: str | None
    copies: int
    soups: list[int]
    """The ten lowest numbers of the soups that have it."""


class Census:
    """What the soups of one root leave, under one rule and symmetry.

    It depends only on those and on which soups it covers, however the work was divided. It keeps
    the memory cap that it was loaded with, or that it last searched with in this process.
    """

    _memory: int | None = None

    def __init__(self, seed: str | None = None, symmetry: str = "C1", rule: str = "B3/S23") -> None:
        """A census of no soups yet. `seed` is the root of their seeds, by default a fresh one."""
        root = f"k_{secrets.token_hex(6)}" if seed is None else str(seed)
        self._census = _core.Census(DEFAULT.rule(rule), symmetry, root)

    @classmethod
    def load(cls, path: FilePath, *, memory: int | None = None) -> "Census":
        """Loads a haul of quadlife's or of apgsearch's, within `memory` MiB."""
        census = cls.__new__(cls)
        census._census = _core.Census.load(path, options(memory, None))
        census._memory = memory
        return census

    def save(self, path: FilePath) -> None:
        """Saves a haul, in place of any file that is there."""
        self._census.save(path)

    @property
    def rule(self) -> str:
        """The rule, as Catagolue spells it."""
        return self._census.subject()[0]

    @property
    def symmetry(self) -> str:
        """The shape of the soups."""
        return self._census.subject()[1]

    @property
    def seed(self) -> str:
        """The root of the seeds. A soup's number follows it."""
        return self._census.subject()[2]

    @property
    def ranges(self) -> list[range]:
        """The numbers of the soups that it covers."""
        return [range(*ends) for ends in self._census.ranges()]

    @property
    def soups(self) -> int:
        """How many soups it covers."""
        return sum(end - first for first, end in self._census.ranges())

    @property
    def objects(self) -> int:
        """The sum of all the counts."""
        return self._census.objects()

    @property
    def tallies(self) -> list[Tally]:
        """Every kind of object, the commonest first."""
        return [Tally(*tally) for tally in self._census.tallies()]

    @property
    def counts(self) -> dict[str, int]:
        """How many there are of each apgcode, the commonest first."""
        return {tally.apgcode: tally.copies for tally in self.tallies}

    def gaps(self, soups: int, *, first: int = 0) -> list[range]:
        """Those of this many soups, from number `first`, that it does not cover."""
        return [range(*ends) for ends in self._census.gaps(*_ends(first, soups))]

    def locate(self, number: int) -> tuple[str, int]:
        """The root of a soup, and its number there. Several roots are numbered as one sequence."""
        return self._census.locate(_ends(number, 0)[0])

    def add(self, patterns: Iterable[Pattern]) -> None:
        """Counts what each of these patterns leaves, in a census whose symmetry is `stdin`."""
        each = iter(patterns)
        while batch := [pattern._value for pattern in islice(each, _PATTERNS_AT_ONCE)]:
            first = max((covered.stop for covered in self.ranges), default=0)
            self._census.add(first, batch, options(self._memory, None))

    def soup(self, number: int) -> Pattern:
        """The soup with this number."""
        engines = DEFAULT
        seed = "{}{}".format(*self.locate(number))
        return Pattern._of(engines.empty(self.rule).soup(seed, self.symmetry), engines)

    def merge(self, other: "Census") -> None:
        """Adds a census of other soups with the same rule and symmetry."""
        self._census.merge(other._census)

    def search(
        self,
        soups: int,
        *,
        first: int | None = None,
        executor: Executor | None = None,
        threads: int | None = None,
        memory: int | None = None,
        progress: Progress = False,
    ) -> None:
        """Adds this many soups, from number `first` or else from after the last one so far.

        After Ctrl-C or an error it has every soup up to some number, and another call goes on from
        there. `threads` and `memory`, in MiB, are for this process, or for each task of `executor`.
        A task has one thread by default, and this process has one for each core.
        """
        if first is None:
            first = max((covered.stop for covered in self.ranges), default=0)
        first, end = _ends(first, soups)
        if any(max(first, it.start) < min(end, it.stop) for it in self.ranges):
            raise InputError(f"some of the soups {first} to {end - 1} have been counted before")
        with reporting(progress, first, end - first) as report:
            if executor is None:
                memory = self._memory if memory is None else memory
                settings = options(memory, threads)
                self._memory = memory
                self._census.search(first, end, settings, report)
            else:
                self._share(executor, first, end, (threads or 1, memory), report)

    def _share(
        self,
        executor: Executor,
        first: int,
        end: int,
        limits: tuple[int, int | None],
        report: Callable[[int], object] | None,
    ) -> None:
        size = min(max((end - first) // _TASKS, _FEWEST_SOUPS), _MOST_SOUPS)
        subject = (self.seed, self.symmetry, self.rule)
        pending: deque[Future[Census]] = deque()
        try:
            while first < end or pending:
                if first < end and len(pending) < _MOST_PENDING:
                    soups = min(size, end - first)
                    pending.append(executor.submit(_search_part, subject, first, soups, *limits))
                    first += soups
                    continue
                part = pending[0].result()
                pending.popleft()
                self.merge(part)
                if report:
                    report(part.ranges[-1].stop)
        finally:
            for task in pending:
                task.cancel()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Census):
            return NotImplemented
        return self._census.equals(other._census)

    def __getstate__(self) -> bytes | tuple[bytes, int]:
        haul = self._census.write()
        return haul if self._memory is None else (haul, self._memory)

    def __setstate__(self, state: bytes | tuple[bytes, int]) -> None:
        haul, self._memory = (state, None) if isinstance(state, bytes) else state
        self._census = _core.Census.read(haul, options(self._memory, None))

    def __repr__(self) -> str:
        subject = f"{self.rule}/{self.symmetry}, seed {self.seed}"
        return f"<Census of {self.objects} objects from {self.soups} soups in {subject}>"


def _ends(first: int, soups: int) -> tuple[int, int]:
    first = natural(first, "the first soup")
    end = first + natural(soups, "the number of soups")
    if end >= 2**64:
        raise LimitError("the soups' numbers must stay below 2^64")
    return first, end


def _search_part(
    subject: tuple[str, str, str], first: int, soups: int, threads: int, memory: int | None
) -> Census:
    part = Census(*subject)
    part.search(soups, first=first, threads=threads, memory=memory)
    return part


def search(
    soups: int,
    seed: str | None = None,
    symmetry: str = "C1",
    rule: str = "B3/S23",
    executor: Executor | None = None,
    *,
    first: int = 0,
    threads: int | None = None,
    memory: int | None = None,
    progress: Progress = False,
) -> Census:
    """Takes a census of random soups, with Catagolue's seeds and codes.

    Any `concurrent.futures` executor can share the work, such as Dask's `client.get_executor()`.
    To keep what was found before Ctrl-C, make a `Census` and call its `search`.

    >>> search(300, seed="k_small").objects
    7152
    """
    census = Census(seed, symmetry, rule)
    census.search(
        soups, first=first, executor=executor, threads=threads, memory=memory, progress=progress
    )
    return census
