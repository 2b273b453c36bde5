"""Where patterns come from."""

import re
from collections.abc import Iterable, Iterator
from os import PathLike

from ._arguments import NO_NETWORK, NO_STATES, FilePath, unsupported
from ._engines import DEFAULT, Engines
from .errors import InputError, UnsupportedError
from .pattern import Pattern


def load(path: FilePath, rule: FilePath | None = None, *, pattern: int | None = None) -> Pattern:
    """Loads a pattern file in any format, or a classic by its name, such as `gosper-gun`.

    `rule` overrules the file's own, and `pattern` picks one of several in the file, from 1.
    """
    return Pattern._of(DEFAULT.load(path, rule, pattern), DEFAULT)


def load_each(path: FilePath, rule: FilePath | None = None) -> Iterator[Pattern]:
    """Loads each pattern of a file in turn."""
    return (Pattern._of(value, DEFAULT) for value in DEFAULT.load_each(path, rule))


class Engine:
    """Makes patterns that share their nodes and remembered results, and a memory cap.

    `Pattern` and `load` use one that is always there. Make another to set the cap or the threads,
    or to give each thread of a search its own, since advances in one engine take turns.
    """

    def __init__(
        self, memory: int | None = None, threads: int | None = None, *, rules: Iterable[FilePath] | FilePath = ()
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

    def hashsoup(self, rule: str, symmetry: str, seed: str) -> Pattern:
        """The soup that Catagolue has for a seed, such as `hashsoup("b3s23", "C1", "k_test0")`."""
        return Pattern._of(self._engines.empty(rule).soup(seed, symmetry), self._engines)


class Lifetree(Engine):
    """An engine that follows lifelib, where that differs from Golly.

    It ignores the position in an RLE file, puts a macrocell pattern one row higher, and checks the
    period that an apgcode claims.
    """

    def __init__(
        self,
        session: "Session",
        memory: int | None = None,
        n_layers: int | None = None,
        threads: int | None = None,
    ) -> None:
        """`n_layers` has no effect: cells have two states, and StreamLife needs no asking."""
        self.session = session
        self._engines = Engines(memory, threads, like_lifelib=True)

    def pattern(
        self, rle: str = "", rule: FilePath | None = None, *, verify_apgcode: bool | str = True
    ) -> Pattern:
        """Reads RLE, macrocell or an apgcode. Text with no header gets `rule`, or the session's."""
        if "=" in rle or "[" in rle:
            return super().pattern(rle)
        if rule is None and len(self.session.rules) != 1:
            raise TypeError("the session has several rules, so say which one this pattern has")
        pattern = super().pattern(rle, _two_state(str(rule)) if rule else self.session.rules[0])
        if verify_apgcode and (code := re.fullmatch(r"x([spq])(\d+)_\w+", rle)):
            period = 1 if code[1] == "s" else int(code[2])
            found = pattern.oscar(period.bit_length(), eventual_oscillator=False, allow_guns=False)
            if found.get("period") != period:
                raise InputError(f"{rle} does not have the period {period} in {pattern.getrule()}")
            if verify_apgcode == "canonical" and pattern.apgcode != rle:
                raise InputError(f"{rle} is not canonical: the object's code is {pattern.apgcode}")
        return pattern

    def load(
        self,
        filename: FilePath,
        compressed: object = None,
        tempfile: object = None,
        *,
        rule: FilePath | None = None,
        pattern: int | None = None,
    ) -> Pattern:
        """Loads a pattern file. `compressed` and `tempfile` are not needed, and have no effect."""
        return super().load(filename, rule=rule, pattern=pattern)

    loadu = load

    def hashsoup(self, rule: str, symmetry: str, seed: str) -> Pattern:
        """The soup that Catagolue has for a seed."""
        return super().hashsoup(_two_state(rule), symmetry, seed)

    download_samples = unsupported("download_samples", NO_NETWORK)
    unify = unsupported("unify", NO_STATES)
    deunify = unsupported("deunify", NO_STATES)
    load_timeline = unsupported("load_timeline", "a file holds one pattern")
    save_timeline = unsupported("save_timeline", "a file holds one pattern")


class Session:
    """Some rules, from `load_rules`."""

    def __init__(self, rules: Iterable[str]) -> None:
        self.rules = [_two_state(rule) for rule in rules]

    def lifetree(
        self, memory: int | None = None, n_layers: int | None = None, threads: int | None = None
    ) -> Lifetree:
        """A new engine. `memory` is its cap in MiB."""
        return Lifetree(self, memory, n_layers, threads)


def load_rules(*rules: str, **_compiler_options: object) -> Session:
    """lifelib's way to an engine: `load_rules("b3s23").lifetree()`. Nothing is compiled."""
    return Session(rules)


def _two_state(rule: str) -> str:
    if rule.lower().endswith(("history", "super")):
        raise UnsupportedError(f"{rule} is a multistate rule, and {NO_STATES}")
    try:
        return str(DEFAULT.rule(rule))
    except InputError as error:
        hint = "quadlife runs no multistate rule, and none beyond the 3x3 neighbourhood"
        raise InputError(f"{error} ({hint})") from None
