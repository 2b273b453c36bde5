"""What `Pattern.analyze`, `Pattern.objects` and `Pattern.find` return."""

import json
import math
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any, NamedTuple


class Count(NamedTuple):
    """How many there are of one kind of object."""

    apgcode: str
    name: str | None
    copies: int


class Fall(NamedTuple):
    """A fall of the population, from its greatest to its least at some generation."""

    greatest: int
    least: int
    generation: int


@dataclass(frozen=True)
class Figures:
    """What a wiki entry says of a periodic pattern, with LifeWiki's definitions."""

    heat: float
    modulus: int | None
    min_population: int
    max_population: int
    min_rule: str | None
    max_rule: str | None
    volatility: float | None
    strict_volatility: float | None


@dataclass(frozen=True)
class Analysis:
    """What a pattern does. It prints as a sentence, and fields that do not apply are `None`."""

    verdict: str
    kind: str
    """`still_life`, `oscillator`, `spaceship`, `dies`, `stabilizes`, `grows` or `unknown`."""
    proved: bool
    """Whether it is certain, rather than observed for a while."""
    searched_to: int
    period: int | None
    """That of the whole pattern, now or later, or of the mechanism of one that grows."""
    displacement: tuple[int, int] | None
    lifespan: int | None
    final_population: int | None
    growth_per_period: int | None
    growth_exponent: float | None
    emits: list[Count] | None
    """What a gun or a puffer puts out in each period."""
    apgcode: str | None
    census: list[Count] | None
    """The objects that there are in the end, the commonest first."""
    figures: Figures | None
    fall: Fall | None = None
    """If the population keeps coming back down, as a sawtooth's does, the last time it did."""

    def __str__(self) -> str:
        return self.verdict


def _integer(text: str) -> int:
    """Python limits the digits of a string that it makes an integer of, but not of a decimal."""
    return int(Decimal(text))


def _field(name: str, value: object) -> object:
    """A value of the library's JSON, in which integers of any size are strings."""
    if isinstance(value, list):
        return [Count(*entry.values()) for entry in value]
    if isinstance(value, dict):
        numbers = tuple(map(_integer, value.values()))
        return Fall(*numbers) if name == "fall" else numbers
    return _integer(value) if isinstance(value, str) and value.isdigit() else value


def read_analysis(verdict: str, text: str) -> Analysis:
    """The record for what `quadlife analyze --json` would print."""
    found = {name: _field(name, value) for name, value in json.loads(text).items()}
    found.update(verdict=verdict, modulus=found.get("mod"), heat=found.get("heat", math.inf))

    def values(record: type) -> dict[str, Any]:
        return {field.name: found.get(field.name) for field in fields(record)}

    found["figures"] = Figures(**values(Figures)) if "min_population" in found else None
    return Analysis(**values(Analysis))


class Placement(NamedTuple):
    """Advance the object by `phase`, orient it, and put its bounding box's corner at x, y."""

    x: int
    y: int
    orientation: str
    phase: int


class Code(str):
    """An object's text, which tells `compose` the rule that it was listed under."""

    rule = ""


class Object(NamedTuple):
    """One of a pattern's separate objects."""

    code: str
    """Its apgcode, or RLE text if it is not periodic by itself."""
    placement: Placement
    name: str | None
    period: int | None
    displacement: tuple[int, int] | None
