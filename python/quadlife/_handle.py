"""The base of `Pattern`: a handle on a value, its cells, its place and the set operations."""

import operator
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _cells
from ._arguments import FilePath, natural
from ._core import Value
from ._engines import DEFAULT, Engines
from .errors import InputError

EIGHT_ORIENTATIONS = (
    "identity",
    "ccw",
    "180",
    "cw",
    "flip-x",
    "flip-y",
    "transpose",
    "anti-transpose",
)


class Handle:
    """Points at a value that never changes. Assigning to it points it at another."""

    _value: Value
    _engines: Engines

    # NumPy must not take a pattern for a sequence, since its generations never end.
    __array_ufunc__ = None
    __iter__ = None

    def __init__(self, rle: str = "", rule: FilePath | None = None) -> None:
        """Reads RLE, an apgcode or the text of any pattern file. The default rule is Life."""
        self._engines = DEFAULT
        self._value = self._engines.parse(rle, rule)

    @classmethod
    def _of(cls, value: Value, engines: Engines) -> Self:
        handle = object.__new__(cls)
        handle._value, handle._engines = value, engines
        return handle

    def _new(self, value: Value) -> Self:
        return self._of(value, self._engines)

    def _given(self, other: "Handle | FilePath") -> Self:
        """An argument that is a pattern, or an object to read under this one's rule, with no grid."""
        if isinstance(other, Handle):
            return self._new(other._value)
        return self._new(self._engines.object(other, self._value.rule().without_grid()))

    def from_rle(self, pattern_or_rle: "Handle | str") -> Self:
        """Reads RLE text into this pattern's engine, under its rule."""
        return self._given(pattern_or_rle)

    def _has_grid(self) -> bool:
        return self._value.rule().without_grid() != self._value.rule()

    def __copy__(self) -> Self:
        return self._new(self._value)

    def __deepcopy__(self, _memo: object) -> Self:
        return self._new(self._value)

    def __repr__(self) -> str:
        cells, generation = _brief(self.population), _brief(self.generation)
        return f"<Pattern of {cells} cells in {self.getrule()} at generation {generation}>"

    def getrule(self) -> str:
        """The rule, as lifelib spells it, such as `b3s23`."""
        return str(self._value.rule())

    @property
    def generation(self) -> int:
        """The number of generations since the start, counting any that a loaded file gave."""
        return self._value.generation()

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._value.population()

    @property
    def states(self) -> dict[int, int]:
        """How many cells are in each state above 0 that occurs."""
        return {state: cells.population() for state, cells in self._value.cells_by_state()}

    def empty(self) -> bool:
        """Whether no cell is alive."""
        return self._value.is_empty()

    def nonempty(self) -> bool:
        """Whether any cell is alive."""
        return not self._value.is_empty()

    __bool__ = nonempty

    def digest(self) -> int:
        """A 64-bit fingerprint of the shape, wherever it lies. The values are not lifelib's."""
        return self._value.digest()

    def octodigest(self) -> int:
        """Like `digest`, and the same in all eight orientations."""
        free = self._given("")._value.union(self._value) if self._has_grid() else self._value
        return min(free.orient(name).digest() for name in EIGHT_ORIENTATIONS)

    # Cells

    def coords(self) -> NDArray[np.int64]:
        """An array with a row of x and y for each live cell, in reading order."""
        return _cells.coords(self._value)

    @property
    def firstcell(self) -> list[int]:
        """The x and y of the leftmost cell of the top row, or 0, 0 if there is none."""
        x, y, width, _ = self.getrect() or (0, 0, 0, 0)
        return (self._value.crop((x, y, width, 1)).bounding_box() or [0, 0])[:2]

    def onecell(self) -> Self:
        """One of the live cells, as a pattern. It is empty if this one is."""
        return self._new(self._value.crop((*self.firstcell, 1, 1)))

    # Place

    def getrect(self) -> list[int] | None:
        """The x, y, width and height of the bounding box, or `None` if no cell is alive."""
        return self._value.bounding_box()

    @property
    def bounding_box(self) -> list[int] | None:
        """The same as `getrect()`."""
        return self._value.bounding_box()

    def shift(self, x: SupportsIndex, y: SupportsIndex, exponent: int = 0) -> Self:
        """The cells moved right by `x << exponent` and down by `y << exponent`."""
        dx, dy = operator.index(x) << exponent, operator.index(y) << exponent
        return self._new(self._value.translate(dx, dy))

    def transform(self, tfm: str) -> Self:
        """The cells rotated or reflected about the one at 0, 0. `rot90` is anticlockwise."""
        return self._new(self._value.orient(tfm))

    def centre(self) -> Self:
        """The cells moved so that the middle of their bounding box is at 0, 0."""
        x, y, width, height = self.getrect() or (0, 0, 0, 0)
        return self.shift(-x - width // 2, -y - height // 2)

    def __call__(self, *arguments: Any) -> Self:  # noqa: ANN401
        """`p(dx, dy)` shifts, `p(name)` transforms, and `p(name, dx, dy)` does both in turn."""
        match arguments:
            case (dx, dy):
                return self.shift(dx, dy)
            case (name, dx, dy):
                return self.transform(name).shift(dx, dy)
            case (name,):
                return self.transform(name)
            case ():
                return self.__copy__()
        raise TypeError("call a pattern as p(dx, dy), p(name) or p(name, dx, dy)")

    # Sets. The result has the left pattern's rule and generation.

    def __or__(self, other: "Handle") -> Self:
        """The union."""
        return self._new(self._value.union(_value_of(other)))

    __add__ = __or__

    def __and__(self, other: "Handle") -> Self:
        """The intersection."""
        return self._new(self._value.intersection(_value_of(other)))

    def __sub__(self, other: "Handle") -> Self:
        """The cells that are not in `other`."""
        return self._new(self._value.difference(_value_of(other)))

    def __xor__(self, other: "Handle") -> Self:
        """The cells that are in exactly one."""
        return self._new(self._value.xor(_value_of(other)))

    def __mul__(self, other: "Handle") -> Self:
        """The Kronecker product: a square with `other` in it in place of each live cell.

        The square is the least that is centred on 0, 0, holds `other`, and has a side of 32 times a
        power of two. As in lifelib, the result has the rule of `other`.
        """
        unit = _value_of(other)
        x, y, width, height = unit.bounding_box() or (0, 0, 1, 1)
        half = 1 << (max(16, -x, -y, x + width, y + height) - 1).bit_length()
        if self.empty():
            return self._new(unit.empty())
        product = self._value.metafy(unit.empty(), unit.translate(half, half), 2 * half, 0)
        return self._new(unit.adopt(product))

    def metafy(
        self, off: "Handle | FilePath", on: "Handle | FilePath", pitch: int, border: int = 0
    ) -> Self:
        """A unit cell in place of each cell of the bounding box and of a border, `pitch` apart."""
        units = (
            it._value if isinstance(it, Handle) else self._engines.load(it, None)
            for it in (off, on)
        )
        sizes = natural(pitch, "the pitch"), natural(border, "the border")
        return self._new(
            self._engines.adopt(self._value.metafy(next(units), next(units), *sizes), [])
        )

    def __matmul__(self, other: "Handle") -> Self:
        """The product of two matrices of bits, modulo 2."""
        left, right, product = self._value, _value_of(other), self._value.empty()
        whole = left.union(right).bounding_box() or [0, 0, 0, 0]
        columns, rows = _cells.coords(left)[:, 0], _cells.coords(right)[:, 1]
        for at in np.intersect1d(columns, rows).tolist():
            column = left.crop((at, whole[1], 1, whole[3])).translate(-at, 0)
            row = right.crop((whole[0], at, whole[2], 1)).translate(0, -at)
            product = product.xor(column.convolve(row, False))
        return self._new(product)

    def __pow__(self, power: int) -> Self:
        """The Kronecker product of this many copies."""
        if power < 1:
            raise InputError("a pattern's power must be at least 1")
        product = self.__copy__()
        for _ in range(power - 1):
            product = self * product
        return product

    def _become(self, other: "Handle") -> Self:
        self._value = other._value
        return self

    def __ior__(self, other: "Handle") -> Self:
        return self._become(self | other)

    __iadd__ = __ior__

    def __iand__(self, other: "Handle") -> Self:
        return self._become(self & other)

    def __isub__(self, other: "Handle") -> Self:
        return self._become(self - other)

    def __ixor__(self, other: "Handle") -> Self:
        return self._become(self ^ other)

    def __imul__(self, other: "Handle") -> Self:
        return self._become(self * other)

    def __imatmul__(self, other: "Handle") -> Self:
        return self._become(self @ other)

    def __eq__(self, other: object) -> bool:
        """Whether both have the same cells in the same places."""
        if not isinstance(other, Handle):
            return NotImplemented
        return self._value.same_cells(other._value)

    def __le__(self, other: "Handle") -> bool:
        """Whether every cell is also in `other`."""
        return self._value.difference(_value_of(other)).is_empty()

    def __ge__(self, other: "Handle") -> bool:
        return _value_of(other).difference(self._value).is_empty()

    def __lt__(self, other: "Handle") -> bool:
        return self <= other and self != other

    def __gt__(self, other: "Handle") -> bool:
        return self >= other and self != other


def _value_of(other: Handle) -> Value:
    if not isinstance(other, Handle):
        raise TypeError(f"expected a Pattern, not {type(other).__name__}")
    return other._value


def _brief(number: int) -> str:
    """Python refuses to print an integer of over 4,300 digits."""
    return str(number) if number < 10**30 else f"about 2^{number.bit_length() - 1}"
