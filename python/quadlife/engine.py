"""Where patterns come from."""

from collections.abc import Iterable, Iterator
from os import PathLike

from ._arguments import FilePath
from ._engines import DEFAULT, Engines, Parts
from .pattern import Pattern


def load(path: FilePath, rule: FilePath | None = None, *, pattern: int | None = None) -> Pattern:
    """Loads a pattern file in any format, or a classic by its name, such as `gosper-gun`.

    `rule` overrules the file's own, and `pattern` picks one of several in the file, from 1.
    """
    return Pattern._of(DEFAULT.load(path, rule, pattern), DEFAULT)


def load_each(path: FilePath, rule: FilePath | None = None) -> Iterator[Pattern]:
    """Loads each pattern of a file in turn."""
    return (Pattern._of(value, DEFAULT) for value in DEFAULT.load_each(path, rule))


def compose(
    parts: Parts, rule: FilePath | None = None, *, include: Iterable[FilePath] = ()
) -> Pattern:
    """Builds a pattern from a list of parts, as a CSV file, its text, or some `objects`.

    The list may name files in its own folder, or else the current one, and in those of `include`.
    """
    return Pattern._of(DEFAULT.compose(parts, include, rule), DEFAULT)


class Engine:
    """Makes patterns that share their nodes and remembered results, and a memory cap.

    `Pattern` and `load` use one that is always there. Make another to set the cap or the threads,
    or to give each thread of a search its own, since advances in one engine take turns.
    """

    def __init__(
        self,
        memory: int | None = None,
        threads: int | None = None,
        *,
        rules: Iterable[FilePath] | FilePath = (),
    ) -> None:
        """`memory` is the cap for each rule, in MiB. The defaults use most of the machine.

        `rules` is a folder in which to look for rule files, or several.
        """
        folders = [rules] if isinstance(rules, str | PathLike) else rules
        self._engines = Engines(memory, threads, like_lifelib=False, rules=folders)

    def pattern(self, rle: str = "", rule: FilePath | None = None) -> Pattern:
        """Reads RLE, an apgcode or the text of any pattern file."""
        return Pattern._of(self._engines.parse(rle, rule), self._engines)

    def load(
        self, filename: FilePath, *, rule: FilePath | None = None, pattern: int | None = None
    ) -> Pattern:
        """Loads a pattern file, which may be gzipped, or a classic by its name."""
        return Pattern._of(self._engines.load(filename, rule, pattern), self._engines)

    def load_each(self, filename: FilePath, *, rule: FilePath | None = None) -> Iterator[Pattern]:
        """Loads each pattern of a file in turn."""
        return (Pattern._of(it, self._engines) for it in self._engines.load_each(filename, rule))

    def compose(
        self, parts: Parts, rule: FilePath | None = None, *, include: Iterable[FilePath] = ()
    ) -> Pattern:
        """Builds a pattern from a list of parts, as a CSV file, its text, or some `objects`."""
        return Pattern._of(self._engines.compose(parts, include, rule), self._engines)

    def hashsoup(self, rule: str, symmetry: str, seed: str) -> Pattern:
        """The soup that Catagolue has for a seed, such as `hashsoup("b3s23", "C1", "k_test0")`."""
        return Pattern._of(self._engines.empty(rule).soup(seed, symmetry), self._engines)
