"""A lifetree's pattern, whose cells are values with a bit in each layer."""

import functools
import hashlib
import itertools
import operator
import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from .. import _cells, pattern
from .._arguments import NO_BROWSER, NO_NETWORK, FilePath, unsupported
from .._core import Rule, Value
from .._handle import EIGHT_ORIENTATIONS, Handle
from .._progress import Progress
from ..errors import InputError
from . import _layers
from ._frames import Frames

if TYPE_CHECKING:
    from .session import Lifetree, Session


def _with_states(method: Callable[..., Any]) -> Callable[..., Any]:
    """A method that sees the layers as the states of the rule."""

    @functools.wraps(method)
    def call(self: "Pattern", *arguments: object, **keywords: object) -> object:
        return method(self if self._is_plain() else self._whole(), *arguments, **keywords)

    return call


def _flattened(method: Callable[..., Any]) -> Callable[..., Any]:
    """A method that sees the cells of all the layers as live ones."""

    @functools.wraps(method)
    def call(self: "Pattern") -> object:
        return method(self._new(_layers.flatten(self._stack())) if self._upper else self)

    return call


class Pattern(Frames):
    """The inherited value is layer 0, which has the live cells of any rule but a table."""

    owner: "Lifetree"
    """The lifetree that made it."""

    # The layers from 1 to the last that has a cell, and the rule if that has more than two states.
    _upper: tuple[Value, ...] = ()
    _rule: Rule | None = None

    @property
    def session(self) -> "Session":
        """The session of its lifetree."""
        return self.owner.session

    def _new(self, value: Value) -> Self:
        new = object.__new__(type(self))
        new._value, new._engines, new.owner, new._rule = (
            value,
            self._engines,
            self.owner,
            self._rule,
        )
        return new

    def _stack(self) -> tuple[Value, ...]:
        return self._value, *self._upper

    def _stacked(self, layers: Iterable[Value]) -> Self:
        """A pattern of these layers, as far as the lifetree has room for them."""
        first, *upper = itertools.islice(layers, max(self.owner.n_layers, 1))
        while upper and upper[-1].is_empty():
            upper.pop()
        new = self._new(first)
        new._upper = tuple(upper)
        return new

    def _is_plain(self) -> bool:
        return not (self._upper or self._rule)

    def _whole(self) -> pattern.Pattern:
        empty = self._engines.empty(self._rule or self._value.rule())
        whole = _layers.join(self._stack(), empty).with_comments(self.comments)
        return pattern.Pattern._of(whole, self._engines)

    def _values(self) -> pattern.Pattern:
        values = _layers.join(self._stack(), self._engines.empty(_layers.ANY_VALUES), True)
        return pattern.Pattern._of(values, self._engines)

    def _given(self, other: Handle | FilePath) -> Self:
        if isinstance(other, Pattern):
            return self._stacked(other._stack())
        if isinstance(other, str) and re.fullmatch(r"[\d.A-X$\s]*[B-X][\d.A-X$\s]*!", other):
            return self.from_rle(other)
        return super()._given(other)

    def from_rle(self, pattern_or_rle: Handle | str) -> Self:
        """Reads RLE text into this pattern's lifetree, under its rule."""
        if isinstance(pattern_or_rle, str):
            return self._stacked(
                self.owner._read(pattern_or_rle, self._rule or self._value.rule())._stack()
            )
        return self._given(pattern_or_rle)

    def _become(self, other: Handle) -> Self:
        self._upper = _stack_of(other)[1:]
        return super()._become(other)

    def __copy__(self) -> Self:
        return self._stacked(self._stack())

    def __deepcopy__(self, _memo: object) -> Self:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        layers = [pattern.Pattern._of(it, self._engines) for it in self._stack()]
        layers[0].comments = self.comments
        return self.owner._restore, (layers, self._rule and str(self._rule))

    def getrule(self) -> str:
        """The rule, as lifelib spells it."""
        return str(self._rule or self._value.rule())

    # Layers

    def layers(self) -> tuple[Self, ...]:
        """Each layer of the lifetree, as layer 0 of a pattern."""
        stack = itertools.chain(self._stack(), itertools.repeat(self._value.empty()))
        return tuple(map(self._new, itertools.islice(stack, max(self.owner.n_layers, 0))))

    def __lshift__(self, count: int) -> Self:
        """Each layer moved up by `count`."""
        empty = self._value.difference(self._value)
        if count < 0:
            return self._stacked(self._stack()[-count:] or [empty])
        return self._stacked(itertools.chain(itertools.repeat(empty, count), self._stack()))

    def __rshift__(self, count: int) -> Self:
        return self << -count

    def _combined(self, other: Handle, combine: Callable[[Value, Value], Value]) -> Self:
        theirs = _stack_of(other)
        if not self._upper and len(theirs) == 1:
            return self._new(combine(self._value, theirs[0]))
        pairs = itertools.zip_longest(self._stack(), theirs, fillvalue=self._value.empty())
        return self._stacked(itertools.starmap(combine, pairs))

    def __or__(self, other: Handle) -> Self:
        return self._combined(other, Value.union)

    __add__ = __or__

    def __and__(self, other: Handle) -> Self:
        return self._combined(other, Value.intersection)

    def __sub__(self, other: Handle) -> Self:
        return self._combined(other, Value.difference)

    def __xor__(self, other: Handle) -> Self:
        return self._combined(other, Value.xor)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Handle):
            return NotImplemented
        ours, theirs = self._stack(), _stack_of(other)
        return len(ours) == len(theirs) and all(map(Value.same_cells, ours, theirs))

    def __le__(self, other: Handle) -> bool:
        return (self - other).empty()

    def __ge__(self, other: Handle) -> bool:
        return self._given(other) <= self

    # Cells and place

    def empty(self) -> bool:
        """Whether no layer has a cell."""
        return not self._upper and self._value.is_empty()

    def nonempty(self) -> bool:
        """Whether some layer has a cell."""
        return not self.empty()

    __bool__ = nonempty

    @property
    def population(self) -> int:
        """The number of cells that are in any layer."""
        return (_layers.flatten(self._stack()) if self._upper else self._value).population()

    @property
    def firstcell(self) -> list[int]:
        """The x and y of the leftmost cell of the top row, or 0, 0 if there is none."""
        return pattern.Pattern._of(_layers.flatten(self._stack()), self._engines).firstcell

    @property
    def bounding_box(self) -> list[int] | None:
        """The same as `getrect()`."""
        return _layers.flatten(self._stack()).bounding_box()

    getrect = _flattened(Frames.getrect)
    coords = _flattened(Frames.coords)
    onecell = _flattened(Frames.onecell)

    def shift(self, x: SupportsIndex, y: SupportsIndex, exponent: int = 0) -> Self:
        """The cells moved right by `x << exponent` and down by `y << exponent`."""
        dx, dy = operator.index(x) << exponent, operator.index(y) << exponent
        if not self._upper:
            return self._new(self._value.translate(dx, dy))
        return self._stacked(it.translate(dx, dy) for it in self._stack())

    def transform(self, tfm: str) -> Self:
        """The cells rotated or reflected about the one at 0, 0."""
        return self._stacked(it.orient(tfm) for it in self._stack())

    def __getitem__(self, key: Any) -> Any:  # noqa: ANN401
        if not self._upper or not (isinstance(key, tuple) or np.ndim(key)):
            return super().__getitem__(key)
        parts = [self._new(it)[key] for it in self._stack()]
        if isinstance(parts[0], Handle):
            return self._stacked(it._value for it in parts)
        return sum(part * 2**at for at, part in enumerate(parts))

    def __setitem__(self, key: Any, item: Any) -> None:  # noqa: ANN401
        if isinstance(item, dict) and max(item) > 1:
            _, _, width, height = _cells.area(key, None)
            weights = np.array([*item.values()], dtype=float)
            item = np.random.choice([*item], (width, height), p=weights / weights.sum())
        if isinstance(item, Handle):
            items: list[Any] = [self._new(it) for it in _stack_of(item)]
        elif isinstance(item, float | dict) or np.max(item, initial=0) <= 1:
            items = [item]
        else:
            values = np.asarray(item, dtype=np.uint64)
            items = [values // 2**at % 2 for at in range(int(values.max()).bit_length())]
        layers = []
        for layer, bits in itertools.zip_longest(self._stack(), items):
            changed = pattern.Pattern._of(layer or self._value.empty(), self._engines)
            changed[key] = 0 if bits is None else bits
            layers.append(changed._value)
        self._become(self._stacked(layers))

    # Shapes

    def _is_within(self, cells: Value) -> Self:
        return self._stacked(it.intersection(cells) for it in self._stack())

    def _in_every_layer(self) -> Self:
        return self._stacked(itertools.repeat(self._value))

    def convolve(self, other: Handle | str, exclusive: bool = False) -> Self:
        """In each layer, a copy of this pattern at each cell of `other`."""
        pairs = zip(self._stack(), self._given(other)._stack(), strict=False)
        return self._stacked(ours.convolve(theirs, exclusive) for ours, theirs in pairs)

    def match(
        self, live: Handle | str, dead: Handle | str | None = None, halo: Handle | str | None = None
    ) -> Self:
        """A cell at each dx, dy at which every layer matches. It is in all layers if several are."""
        shape = self._given(live)
        around = self._given(dead or "") if halo is None else shape.convolve(self._halo(halo))
        stacks = self._stack(), shape._stack(), (around - shape)._stack()
        if max(map(len, stacks)) == 1 or shape.empty():
            return self._new(self._value.matches(stacks[1][0], stacks[2][0]))
        layers = [*itertools.zip_longest(*stacks, fillvalue=self._value.empty())]
        found = [
            cells.matches(wanted, rim) for cells, wanted, rim in layers if not wanted.is_empty()
        ]
        places = functools.reduce(Value.intersection, found)
        for cells, _, rim in layers:
            places = places.difference(cells.convolve(rim.orient("180"), False))
        return self._new(places)._in_every_layer()

    def components(self, halo: Handle | str = "ooo$ooo$ooo!") -> list[Self]:
        """The groups of cells that are linked by steps within `halo`, in no set order."""
        if not self._upper:
            return super().components(halo)
        flat = self._new(_layers.flatten(self._stack()))
        return [self._is_within(part._value) for part in flat.components(halo)]

    # Time

    def advance(
        self, numgens: SupportsIndex, exponent: int = 0, *, progress: Progress = False
    ) -> Self:
        """The pattern `numgens << exponent` generations on. A two-state rule keeps layer 0 alone."""
        if not operator.index(numgens):
            return self.__copy__()
        rule = self._rule
        if rule is None or (_layers.has_history(rule) and self.owner.n_layers < 2):
            return super().advance(numgens, exponent, progress=progress)
        if not _layers.has_history(rule):
            later = self._whole().advance(numgens, exponent, progress=progress)
            return self._stacked(_layers.split(later._value, self._value.empty(), rule))
        if (generations := operator.index(numgens) << exponent) < 0:
            raise InputError("a trail cannot go back; rewind layer 0 under a two-state rule")
        return self._stacked(
            _layers.advance_history(self._stack(), self._engines.empty(rule), generations)
        )

    def oscar(
        self,
        maxexp: int = 16,
        eventual_oscillator: bool = True,
        verbose: bool = True,
        return_apgcode: bool = False,
        allow_guns: bool = True,
    ) -> dict[str, Any]:
        """The `period`, `displacement` and perhaps `apgcode`, if all of the layers repeat."""
        if self._is_plain():
            return super().oscar(maxexp, eventual_oscillator, verbose, return_apgcode, allow_guns)
        facts = self._whole().oscar(maxexp, eventual_oscillator, allow_guns=False)
        start = self.advance(1, maxexp) if facts and eventual_oscillator else self
        if not facts or start.advance(facts["period"]) != start.shift(*facts["displacement"]):
            return {}
        return {**facts, "apgcode": start.apgcode} if return_apgcode else facts

    @property
    def wechsler(self) -> str:
        """The part of an apgcode after its prefix, for the present phase alone."""
        return _layers.wechsler(self._stack()) if self._upper else self._value.wechsler()

    @property
    def apgcode(self) -> str:
        """The code of a periodic pattern."""
        if self._is_plain():
            return super().apgcode
        period, displacement = self._cycle(allow_guns=False)
        kind = "q" if any(displacement) else "p" if period > 1 else "s"
        body = _layers.least(self.advance(phase).wechsler for phase in range(period))
        return f"x{kind}{self.population if kind == 's' else period}_{body}"

    @property
    def states(self) -> dict[int, int]:
        """How many cells are in each state of the rule above 0 that occurs."""
        return self._whole().states

    def to_numpy(self, region: Any = None) -> NDArray[np.uint8]:  # noqa: ANN401
        """An array of the rule's states, indexed `[y, x]`."""
        return super().to_numpy(region) if self._is_plain() else self._whole().to_numpy(region)

    def digest(self) -> int:
        """A 64-bit fingerprint of the shape, wherever it lies. The values are not lifelib's."""
        if not self._upper:
            return self._value.digest()
        x, y, _, _ = self.bounding_box or (0, 0, 0, 0)
        layers = [(it.digest(), it.translate(-x, -y).bounding_box()) for it in self._stack()]
        return int.from_bytes(hashlib.blake2b(repr(layers).encode(), digest_size=8).digest())

    def octodigest(self) -> int:
        """Like `digest`, and the same in all eight orientations."""
        if not self._upper:
            return super().octodigest()
        return min(self.transform(name).digest() for name in EIGHT_ORIENTATIONS)

    def rle_string(self, filename: object = None, autoremove: object = True) -> str:
        """The shape and rule as RLE text. Under a two-state rule, each letter is a value."""
        if not (self._upper or self._rule):
            return self._value.rle().decode()
        if self._rule:
            return self._whole().rle_string()
        rule = self._new(self._value).rle_string().partition("rule = ")[2].split()[0]
        return re.sub(r"(?<=rule = )\S+", rule, self._values().rle_string(), count=1)

    analyze = _with_states(Frames.analyze)
    animation = _with_states(Frames.animation)
    chart = _with_states(Frames.chart)
    picture = _with_states(Frames.picture)
    populations = _with_states(Frames.populations)
    save = write_file = _with_states(Frames.save)

    viewer = unsupported("viewer", NO_BROWSER)
    download_samples = unsupported("download_samples", NO_NETWORK)
    download_synthesis = unsupported("download_synthesis", NO_NETWORK)


def _stack_of(other: Handle) -> tuple[Value, ...]:
    if not isinstance(other, Handle):
        raise TypeError(f"expected a Pattern, not {type(other).__name__}")
    return other._stack() if isinstance(other, Pattern) else (other._value,)
