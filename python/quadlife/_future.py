"""The methods of `Pattern` that advance it, or find out what it does."""

import operator
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from ._arguments import natural
from ._core import Value
from ._handle import Handle
from ._progress import Progress, reporting
from .errors import InputError, NotPeriodicError, UnsupportedError
from .records import Analysis, read_analysis

_GENERATIONS = "the number of generations"
_PERIODIC = ("still_life", "oscillator", "spaceship")
_MAXEXP = 16

# A small object that is back this soon needs no analysis.
_SHORT = 256


class Future(Handle):
    """`progress` is true for a bar, or a function that is given the amount done and the total."""

    # A value, and an analysis of it that reached a verdict.
    _known: tuple[Value, Analysis] | None = None

    def advance(
        self, numgens: SupportsIndex, exponent: int = 0, *, progress: Progress = False
    ) -> Self:
        """The pattern `numgens << exponent` generations on. One of periodic objects can go back."""
        generations = operator.index(numgens) << exponent
        if generations < 0:
            return self._earlier(-generations)
        if not progress:
            return self._new(self._value.advance(generations, None))
        with reporting(progress, self.generation, generations) as report:
            return self._new(self._value.advance(generations, report))

    def _earlier(self, generations: int) -> Self:
        try:
            return self._new(self._value.rewind(generations))
        except InputError as error:
            raise NotPeriodicError(str(error)) from None

    def envelope(self, generations: int, *, progress: Progress = False) -> Self:
        """The cells that are alive at any time from now to `generations` later, both included."""
        generations = natural(generations, _GENERATIONS)
        with reporting(progress, self.generation, generations) as report:
            return self._new(self._value.envelope(generations, report))

    def until(self, condition: str, within: int, *, progress: Progress = False) -> Self | None:
        """The pattern when a condition first holds, or `None` if it does not within that long.

        The condition is `population>N`, `population<N`, `live-in=X,Y,W,H` or `appears=OBJECT`.
        """
        within = natural(within, _GENERATIONS)
        name, _, shape = condition.partition("=")
        awaited = self._given(shape.strip())._value if name.strip() == "appears" else condition
        with reporting(progress, self.generation, within) as report:
            value = self._value.until(awaited, within, report)
        return value and self._new(value)

    def populations(
        self, generations: int, step: int = 1, *, progress: Progress = False
    ) -> NDArray[Any]:
        """The population now, after each `step`, and at the end, as 64-bit or Python integers."""
        generations = natural(generations, _GENERATIONS)
        with reporting(progress, self.generation, generations) as report:
            counts = self._value.populations(generations, natural(step, "the step"), report)
        return np.array(counts, dtype=np.int64 if max(counts) < 2**63 else object)

    def analyze(self, within: int | None = None, *, progress: Progress = False) -> Analysis:
        """Finds out what the pattern does, within some generations or a fixed amount of work."""
        within = None if within is None else natural(within, _GENERATIONS)
        with reporting(progress, self.generation, None) as report:
            return read_analysis(*self._value.analyze(within, report))

    def _verdict(self, maxexp: int) -> Analysis:
        value, known = self._value, self._known
        if known and known[0] is value:
            return known[1]
        analysis = self._new(value).analyze(2 << max(maxexp, 8))
        if analysis.proved:
            self._known = value, analysis
        return analysis

    def oscar(
        self,
        maxexp: int = _MAXEXP,
        eventual_oscillator: bool = True,
        verbose: bool = True,
        return_apgcode: bool = False,
        allow_guns: bool = True,
    ) -> dict[str, Any]:
        """The `period`, `displacement` and perhaps `apgcode`, if it repeats within 2^`maxexp`.

        With `eventual_oscillator`, they are those of what it becomes. A gun has only a `period`,
        and anything else gives an empty dictionary. Nothing is printed, whatever `verbose` is.
        """
        if cycle := self._value.cycle(_SHORT, return_apgcode):
            quick = {"period": cycle[0], "displacement": cycle[1]}
            return {**quick, "apgcode": cycle[2] or self.apgcode} if return_apgcode else quick
        found = self._verdict(maxexp)
        if allow_guns and found.kind == "grows" and found.displacement == (0, 0):
            return {"period": found.period}
        if found.kind in _PERIODIC or self.empty():
            final = self
        elif eventual_oscillator and found.lifespan and (found.period or found.kind == "dies"):
            final = self.advance(found.lifespan)
        else:
            return {}
        facts = {"period": found.period or 1, "displacement": found.displacement or (0, 0)}
        return {**facts, "apgcode": final.apgcode} if return_apgcode else facts

    def _cycle(self, allow_guns: bool) -> tuple[int, tuple[int, int]]:
        facts = self.oscar(eventual_oscillator=False, allow_guns=allow_guns)
        if not facts:
            raise NotPeriodicError(f"the pattern is not back within 2^{_MAXEXP} generations")
        if "displacement" not in facts:
            raise UnsupportedError("a gun has only a period here; `analyze` says what it emits")
        return facts["period"], facts["displacement"]

    @property
    def period(self) -> int:
        """The period of a still life, an oscillator, a spaceship or a gun."""
        return self.oscar(eventual_oscillator=False).get("period") or self._cycle(False)[0]

    @property
    def displacement(self) -> tuple[int, int]:
        """How far it moves in a period."""
        return self._cycle(allow_guns=True)[1]

    @property
    def wechsler(self) -> str:
        """The part of an apgcode after the underscore, for the present phase alone."""
        return self._value.wechsler()

    def phase_wechsler(self, fn: str = "GetWechslerOfPattern") -> str:
        """The same as `wechsler`, or as `apgcode` if `fn` is `"GetApgcodeOfPattern"`."""
        return self.apgcode if fn == "GetApgcodeOfPattern" else self.wechsler

    def pdetect_or_advance(self, maxexp: int = 24) -> dict[str, Any] | Self:
        """The `period` and `displacement` if it repeats, or else the pattern 2^`maxexp` later."""
        facts = self.oscar(maxexp, eventual_oscillator=False, allow_guns=False)
        return facts or self.advance(1, maxexp)

    @property
    def apgcode(self) -> str:
        """The code of a periodic pattern. As in lifelib, a large one is spelt out in full."""
        if (cycle := self._value.cycle(_SHORT, True)) and cycle[2]:
            return cycle[2]
        period, displacement = self._cycle(allow_guns=True)
        if code := self._verdict(_MAXEXP).apgcode:
            return code
        kind = "q" if any(displacement) else "p" if period > 1 else "s"
        bodies = (self.advance(phase).wechsler for phase in range(period))
        body = min(bodies, key=lambda body: (len(body), body))
        return f"x{kind}{self.population if kind == 's' else period}_{body}"
