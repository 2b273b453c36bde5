"""What `Pattern.analyze`, `Pattern.objects` and `Pattern.find` return."""

from dataclasses import dataclass
from typing import NamedTuple


class Count(NamedTuple):
    """How many there are of one kind of object."""

    apgcode: str
    name: str | None
    copies: int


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

    def __str__(self) -> str:
        return self.verdict


class Placement(NamedTuple):
    """Advance the object by `phase`, orient it, and put its bounding box's corner at x, y."""

    x: int
    y: int
    orientation: str
    phase: int


class Object(NamedTuple):
    """One of a pattern's separate objects."""

    code: str
    """Its apgcode, or RLE text if it is not periodic by itself."""
    placement: Placement
    name: str | None
    period: int | None
    displacement: tuple[int, int] | None
