"""Reading and assigning cells, by coordinates, slices and NumPy arrays."""

import operator
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import NO_STATES
from ._core import Value
from .errors import InputError, LimitError, UnsupportedError

Span: TypeAlias = slice | SupportsIndex


def area(spans: tuple[Span, Span], bounds: list[int] | None) -> list[int]:
    """The x, y, width and height of two slices. An end that is left open is that of `bounds`."""
    if len(spans) != 2:
        raise TypeError("cells are addressed as [x, y]")
    starts, lengths = [], []
    for axis, span in enumerate(spans):
        if not isinstance(span, slice):
            span = slice(span, operator.index(span) + 1)
        if span.step not in (None, 1):
            raise InputError("a slice of cells cannot have a step")
        if bounds is None and None in (span.start, span.stop):
            raise InputError("the slices need both of their ends here")
        least, length = bounds[axis::2] if bounds else (0, 0)
        start = least if span.start is None else operator.index(span.start)
        stop = least + length if span.stop is None else operator.index(span.stop)
        starts.append(start)
        lengths.append(max(stop - start, 0))
    return starts + lengths


def crop(value: Value, spans: tuple[Span, Span]) -> Value:
    """The cells within two slices."""
    return value.crop(area(spans, value.bounding_box() or [0, 0, 0, 0]))


def coords(value: Value) -> NDArray[np.int64]:
    """A row of x and y for each live cell."""
    return np.frombuffer(value.coords(), dtype=np.int64).reshape(-1, 2)


def _places(array: ArrayLike) -> NDArray[np.int64]:
    places = np.asarray(array)
    if places.size == 0:
        return np.empty((0, 2), dtype=np.int64)
    if places.ndim != 2 or places.shape[1] != 2:
        raise InputError(f"coordinates need the shape (n, 2), not {places.shape}")
    if places.dtype.kind not in "iuf" or (places != np.trunc(places)).any():
        raise InputError("coordinates in an array must be whole numbers of at most 64 bits")
    if int(places.min()) < -(2**63) or int(places.max()) >= 2**63:
        raise LimitError("a coordinate does not fit in 64 bits")
    return places.astype(np.int64)


def _alive(states: ArrayLike) -> NDArray[np.bool_]:
    array = np.asarray(states)
    alive: NDArray[np.bool_] = np.asarray(array == 1)
    if not (alive | (array == 0)).all():
        raise UnsupportedError(NO_STATES)
    return alive


def read(value: Value, places: ArrayLike) -> NDArray[np.uint64]:
    """The state of each of some cells."""
    return np.frombuffer(value.states(_places(places).tobytes()), np.uint8).astype(np.uint64)


def assign(value: Value, places: ArrayLike, states: ArrayLike) -> Value:
    """Gives each of some cells its own state, or all the same one."""
    cells, alive = _places(places), _alive(states)
    if alive.ndim and alive.shape != cells.shape[:1]:
        raise InputError(f"there are {len(cells)} cells, and states of shape {alive.shape}")
    cleared = value.difference(value.empty().with_all_alive(cells.tobytes()))
    return cleared.with_all_alive(cells[np.broadcast_to(alive, len(cells))].tobytes())


def _split(x: int, y: int) -> tuple[tuple[int, int], tuple[int, int]]:
    """A move as a part for NumPy and a part for the engine, which would push cells off a grid."""
    move = operator.index(x), operator.index(y)
    return (move, (0, 0)) if max(map(abs, move)) < 2**62 else ((0, 0), move)


def from_rows(empty: Value, rows: ArrayLike, x: int, y: int) -> Value:
    """The cells of a two-dimensional array, whose first is at x, y."""
    alive = _alive(rows)
    if alive.ndim != 2:
        raise InputError(f"a grid of cells needs two dimensions, not {alive.ndim}")
    cells = np.argwhere(alive)[:, ::-1].astype(np.int64)
    near, (dx, dy) = _split(x, y)
    return empty.with_all_alive((cells + near).tobytes()).translate(dx, dy)


def to_rows(value: Value, rect: list[int]) -> NDArray[np.uint8]:
    """The cells of a rectangle, as a two-dimensional array."""
    x, y, width, height = rect
    if max(width, height, width * height) > 2**36:
        raise LimitError("an array can have at most 2^36 cells")
    rows = np.zeros((height, width), dtype=np.uint8)
    near, (dx, dy) = _split(x, y)
    cells = coords(value.crop(rect).translate(-dx, -dy)) - near
    rows[cells[:, 1], cells[:, 0]] = 1
    return rows


def fill(value: Value, spans: tuple[Span, Span], item: Any) -> Value:  # noqa: ANN401
    """Puts a state, an array or a soup in place of the cells within two slices."""
    cleared = value.difference(crop(value, spans))
    if isinstance(item, float | np.floating):
        if not 0 <= item <= 1:
            raise InputError(f"a soup's density must be from 0 to 1, not {item}")
        item = {0: 1 - item, 1: item}
    elif np.ndim(item) == 0 and not isinstance(item, dict):
        return cleared.fill(area(spans, None)) if _alive(item) else cleared
    x, y, width, height = area(spans, None)
    if isinstance(item, dict):
        # NumPy's global generator is what scripts seed.
        weights = np.array([*item.values()], dtype=float)
        item = np.random.choice([*item], size=width * height, p=weights / weights.sum())
    if np.size(item) != width * height:
        raise InputError(f"{np.size(item)} states cannot fill {width} by {height} cells")
    return cleared.union(from_rows(value.empty(), np.reshape(item, (height, width)), x, y))
