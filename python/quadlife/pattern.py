"""`Pattern`, which puts its groups of methods together, and its square brackets."""

import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _cells
from ._arguments import natural
from ._cells import Span
from ._output import Output
from ._shapes import Shapes


class Pattern(Shapes, Output):
    """Some live cells under a rule. x grows rightwards and y downwards.

    >>> glider = Pattern("bo$2bo$3o!")
    >>> glider[4] == glider(1, 1)
    True
    >>> (glider + glider("rot180", 20, 20))[100].population
    0

    `p[n]` is the pattern n generations on, `p[x, y]` is a cell's state, and `p[a:b, c:d]` is a
    part. `+` or `|` is union, `&` intersection, `-` difference and `^` exclusive or, and `<=` tests
    for a subset. Only assigning to cells and the in-place operators change a pattern.

    Where a method wants a shape, it takes a pattern, RLE text, a name, an apgcode or a file. Where
    it has `progress`, that is true for a bar, or a function that is given the amount done and the
    total.
    """

    @classmethod
    def from_numpy(cls, rows: ArrayLike, x: int = 0, y: int = 0, rule: str = "B3/S23") -> "Pattern":
        """The cells of an array of states that is indexed `[y, x]`, with its corner at x, y."""
        empty = cls(rule=rule)
        return empty._new(_cells.from_rows(empty._value, rows, x, y))

    def to_numpy(self, region: Sequence[int] | None = None) -> NDArray[np.uint8]:
        """An array of states, indexed `[y, x]`, of the region with this x, y, width and height.

        The default is the smallest that holds every cell which is not in state 0.
        """
        if region is None:
            region = self._value.occupied().bounding_box() or (0, 0, 0, 0)
        x, y, *sides = region
        width, height = (natural(side, "a region's side") for side in sides)
        return _cells.to_rows(self._value, [operator.index(x), operator.index(y), width, height])

    @overload
    def __getitem__(self, key: NDArray[Any]) -> NDArray[np.uint64]: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(
        self, key: SupportsIndex | tuple[slice | range, Span] | tuple[Span, slice | range]
    ) -> "Pattern": ...
    @overload
    def __getitem__(self, key: tuple[SupportsIndex, SupportsIndex]) -> int: ...

    def __getitem__(self, key: Any) -> "Pattern | int | NDArray[np.uint64]":
        """A later generation, a cell's state, a part, or the states at an array of x and y."""
        if isinstance(key, tuple):
            if any(isinstance(span, slice | range) for span in key):
                return self._new(_cells.crop(self._value, key))
            return _cells.state(self._value, key)
        if isinstance(key, np.ndarray) and key.ndim:
            return _cells.read(self._value, key)
        return self.advance(key)

    def __setitem__(
        self, key: tuple[Span, Span] | NDArray[Any], item: "Pattern | ArrayLike | dict[int, float]"
    ) -> None:
        """Sets a cell or a part to a state, an array, a soup's density or another pattern's part.

        With an array of x and y as the key, it sets each of those cells to its own state.
        """
        if not isinstance(key, tuple):
            if isinstance(item, Pattern | dict):
                raise TypeError("the cells at an array of coordinates take an array of states")
            self._value = _cells.assign(self._value, key, item)
        elif isinstance(item, Pattern):
            self._value = _cells.fill(self._value, key, 0).union(_cells.crop(item._value, key))
        else:
            self._value = _cells.fill(self._value, key, item)
