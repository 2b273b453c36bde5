"""Sessions, which name some rules, and lifetrees, which make patterns under them."""

import gzip
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from .. import engine, genera
from .. import pattern as plain
from .._arguments import NO_NETWORK, FilePath, unsupported
from .._core import Rule, Value
from .._engines import DEFAULT, AnyRule, Engines, shared
from ..errors import InputError
from . import _layers, _timelines, samples
from .pattern import Pattern

_APGCODE = re.compile(r"x([spq])(\d+)((?:_\w*)+)")
_BARE_RLE = re.compile(r"[\dbo$]+!")
_IN_LAYERS = "#CLL state-numbering lifelib"
_NUMBERED: Counter[str] = Counter()


class Session:
    """Some rules, from `load_rules`."""

    def __init__(self, rules: Iterable[str]) -> None:
        spelt = [*rules]
        planes = [genera.rule_property(rule, "bitplanes") for rule in spelt]
        self.default_planes = max([4, *planes])
        self.rules = [rule if "." in rule else str(DEFAULT.rule(rule)) for rule in spelt]

    def lifetree(
        self, memory: int | None = None, n_layers: int | None = None, threads: int | None = None
    ) -> "Lifetree":
        """A new engine. `memory` is its cap in MiB."""
        return Lifetree(self, memory, n_layers, threads)

    def verify_rule(self, rule: str) -> str:
        """The rule as `sanirule` spells it. It must be one of the session's, or its History."""
        if (base := genera.sanirule(rule, drop_history=True)) not in self.rules:
            raise InputError(f"{base} is not one of the session's rules: {', '.join(self.rules)}")
        return genera.sanirule(rule)

    def newfloat(self, name: str) -> str:
        """The name with a number that it has not had before."""
        _NUMBERED[name] += 1
        return f"{name}{_NUMBERED[name]}"


class Lifetree(engine.Engine):
    """An engine that follows lifelib, where that differs from Golly.

    Its patterns have layers. It ignores the position in an RLE file, puts a macrocell pattern one
    row higher, and checks the period that an apgcode claims.
    """

    def __init__(
        self,
        session: Session,
        memory: int | None = None,
        n_layers: int | None = None,
        threads: int | None = None,
    ) -> None:
        """`n_layers` is the number of bits in a cell's value."""
        self.session = session
        self.n_layers = session.default_planes if n_layers is None else n_layers
        self._engines = Engines(memory, threads, like_lifelib=True)
        self._empties: dict[object, Value] = {}

    def __getstate__(self) -> tuple[Session, int, tuple[int | None, int | None]]:
        return self.session, self.n_layers, self._engines.limits

    def __setstate__(self, state: tuple[Session, int, tuple[int | None, int | None]]) -> None:
        self.session, self.n_layers, limits = state
        self._engines, self._empties = shared(*limits, like_lifelib=True), {}

    def _restore(self, layers: list[plain.Pattern], rule: str | None) -> Pattern:
        first = self._owned(layers[0]._value)
        first._rule = self._engines.rule(rule) if rule else None
        return first._stacked(it._value for it in layers)

    def _owned(self, cells: Value, rule: Rule | None = None) -> Pattern:
        """A pattern of some cells. If there is a rule, their states are its values already."""
        pattern, numbering = Pattern._of(cells, self._engines), None if rule else cells.rule()
        pattern.owner, rule = self, rule or cells.rule()
        if cells.rule().states() == 2 and rule == cells.rule():
            return pattern
        # The layers of a rule that is not built on a two-state one are never run under their own.
        is_based = rule.states() == 2 or _layers.has_history(rule)
        empty = self._engines.empty(rule.without_history() if is_based else "b3s23")
        pattern._rule = rule if rule.states() > 2 else None
        return pattern._stacked(_layers.split(cells, empty, numbering))

    def _read(self, text: str, rule: AnyRule | None) -> Pattern:
        if _IN_LAYERS in text and (named := re.search(r"#R +(\S+)", text)):
            values = text.replace(named[0], "").replace(_IN_LAYERS, "")
            return self._owned(
                self._engines.parse(values, _layers.ANY_VALUES), self._engines.rule(named[1])
            )
        if rule is None or "=" in text or "[" in text:
            return self._owned(self._engines.parse(text, None))
        rule = self._engines.rule(rule)
        if re.search("[B-X]", text):
            return self._owned(self._engines.parse(text, _layers.ANY_VALUES), rule)
        if rule.states() == 2:
            return self._owned(self._engines.parse(text, rule))
        return self._owned(self._engines.parse(text, "b3s23"), rule)

    def pattern(
        self,
        rle: str = "",
        rule: FilePath | None = None,
        tempfile: object = None,
        verify_apgcode: bool | str = True,
    ) -> Pattern:
        """Reads RLE, macrocell or an apgcode. Text with no header gets `rule`, or the session's."""
        # Scripts make small patterns by the million, so those go straight to their engine.
        if (empty := self._empties.get(rule)) and _BARE_RLE.fullmatch(rle):
            pattern = Pattern._of(empty.parse(rle), self._engines)
            pattern.owner = self
            return pattern
        if "=" in rle or "[" in rle:
            return self._read(rle, None)
        if rule is None and len(self.session.rules) != 1:
            raise TypeError("the session has several rules, so say which one this pattern has")
        given, rule = rule, genera.sanirule(str(rule)) if rule else self.session.rules[0]
        if rule in self.session.rules and re.fullmatch(r"b[\w-]*", rule):
            self._empties[given] = self._engines.empty(rule)
        if not (code := _APGCODE.fullmatch(rle)):
            return self._read(rle, rule)
        pattern = self._from_code(code[3].split("_")[1:], rule)
        if verify_apgcode:
            period = 1 if code[1] == "s" else int(code[2])
            found = pattern.oscar(period.bit_length(), eventual_oscillator=False, allow_guns=False)
            if found.get("period") != period:
                raise InputError(f"{rle} does not have the period {period} in {pattern.getrule()}")
            if code[1] == "s" and pattern.population != int(code[2]):
                raise InputError(f"{rle} does not have {code[2]} cells")
            if verify_apgcode == "canonical" and pattern.apgcode != rle:
                raise InputError(f"{rle} is not canonical: the object's code is {pattern.apgcode}")
        return pattern

    def _from_code(self, bodies: list[str], rule: str) -> Pattern:
        layers = [self._read(f"xp2_{body}" if body.strip("0") else "", rule) for body in bodies]
        return layers[0]._stacked(it._value for it in layers)

    def load(
        self,
        filename: FilePath,
        compressed: object = None,
        tempfile: object = None,
        *,
        rule: FilePath | None = None,
        pattern: int | None = None,
    ) -> Any:  # noqa: ANN401
        """Loads a pattern, or a timeline as a list. `compressed` and `tempfile` are not needed."""
        if Path(filename).is_file():
            with _opened(filename) as file:
                head = file.read(1 << 12)
                if re.search(rb"^\[M2\].*^#FRAMES", head, re.MULTILINE | re.DOTALL):
                    return self.load_timeline(filename)
                if _IN_LAYERS.encode() in head and rule is None and pattern is None:
                    return self._read((head + file.read()).decode(errors="replace"), None)
        return self._owned(self._engines.load(filename, rule, pattern))

    loadu = load

    def load_each(self, filename: FilePath, *, rule: FilePath | None = None) -> Iterator[Pattern]:
        """Loads each pattern of a file in turn."""
        return map(self._owned, self._engines.load_each(filename, rule))

    def load_timeline(self, filename: FilePath, n: int | None = None) -> list[Pattern]:
        """The frames of a timeline, or the first `n`."""
        with _opened(filename) as file:
            frames = [*_timelines.frames(file.read().decode(errors="replace"))]
        return [self._read(text, None) for text in frames[:n]]

    def save_timeline(
        self,
        patterns: Sequence[Pattern],
        filename: FilePath,
        header: str = "",
        footer: str = "",
        exponent: int = 0,
        startgen: int = 0,
    ) -> None:
        """Saves the patterns as the frames of a timeline, `2^exponent` generations apart."""
        files = (it._whole()._value.translate(0, 1).write("mc").decode() for it in patterns)
        text = header + _timelines.joined(files, startgen, exponent) + footer
        Path(filename).write_text(text, encoding="utf-8")

    def hashsoup(self, rule: str, symmetry: str, seed: str) -> Pattern:
        """The soup that Catagolue has for a seed."""
        empty = self.pattern("", rule)
        samples.validate_symmetry(genera.sanirule(rule, drop_history=True), symmetry)
        return empty._new(samples.soup(empty._value, symmetry, seed))

    def unify(self, *patterns: Pattern) -> Pattern:
        """One pattern, with each of these moved up by one more layer than the one before."""
        whole = self.pattern()
        for at, pattern in enumerate(patterns):
            whole |= whole._given(pattern) << at
        return whole

    def deunify(self, pattern: Pattern) -> tuple[Pattern, ...]:
        """Each layer of a pattern."""
        return pattern.layers()

    download_samples = unsupported("download_samples", NO_NETWORK)


def _opened(filename: FilePath) -> Any:  # noqa: ANN401
    return (gzip.open if Path(filename).suffix == ".gz" else open)(filename, "rb")
