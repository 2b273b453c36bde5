"""Reading and assigning cells, by coordinates, slices and NumPy arrays."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import Value
from .errors import InputError, LimitError

Span: TypeAlias = slice | range | SupportsIndex

_CHUNK = 1 << 16
_MOST_CELLS = 2**36


def area(spans: tuple[Span, Span], bounds: list[int] | None) -> list[int]:
    """The x, y, width and height of two slices. An end that is left open is that of `bounds`."""
    if len(spans) != 2:
        raise TypeError("cells are addressed as [x, y]")
    starts, lengths = [], []
    for axis, span in enumerate(spans):
        if not isinstance(span, slice | range):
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
    return value.crop(area(spans, value.occupied().bounding_box() or [0, 0, 0, 0]))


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


def _states(states: ArrayLike) -> NDArray[np.uint8]:
    array = np.asarray(states)
    if array.dtype.kind not in "biuf" or not np.isin(array, range(256)).all():
        raise InputError("a state must be a whole number from 0 to 255")
    return array.astype(np.uint8)


def _chunks(count: int) -> Iterator[slice]:
    """Cuts up a long array, so that what is made from it stays small."""
    return (slice(at, min(at + _CHUNK, count)) for at in range(0, count, _CHUNK))


def state(value: Value, spans: tuple[Span, Span]) -> int:
    """The state of one cell, however far out."""
    x, y, _, _ = rect = area(spans, None)
    near, (dx, dy) = _split(x, y)
    cell = value.crop(rect).translate(-dx, -dy) if dx or dy else value
    return cell.states(np.array(near, dtype=np.int64).tobytes())[0]


def read(value: Value, places: ArrayLike) -> NDArray[np.uint64]:
    """The state of each of some cells."""
    return np.frombuffer(value.states(_places(places).tobytes()), np.uint8).astype(np.uint64)


def assign(value: Value, places: ArrayLike, states: ArrayLike) -> Value:
    """Gives each of some cells its own state, or all the same one."""
    cells, given = np.asarray(places), np.asarray(states)
    if given.ndim and given.shape != cells.shape[:1]:
        raise InputError(f"there are {len(cells)} cells, and states of shape {given.shape}")
    _places(cells[:1] if cells.ndim else cells)
    for chunk in _chunks(len(cells)):
        part = _places(cells[chunk])
        each = np.broadcast_to(_states(given[chunk] if given.ndim else given), len(part))
        value = value.with_states(part.tobytes(), each.tobytes())
    return value


def _split(x: int, y: int) -> tuple[tuple[int, int], tuple[int, int]]:
    """A move as a part for NumPy and a part for the engine, which would push cells off a grid."""
    move = operator.index(x), operator.index(y)
    return (move, (0, 0)) if max(map(abs, move)) < 2**62 else ((0, 0), move)


def _grid(empty: Value, rect: list[int], states: Callable[[slice], ArrayLike]) -> Value:
    """The cells of a rectangle, whose states are asked for a few at a time, in reading order."""
    x, y, width, height = rect
    if width * height > _MOST_CELLS:
        raise LimitError("an array or a soup can have at most 2^36 cells")
    near, (dx, dy) = _split(x, y)
    for chunk in _chunks(width * height):
        part = _states(states(chunk))
        at = np.flatnonzero(part)
        cells = np.stack(np.divmod(at + chunk.start, width)[::-1], axis=1) + near
        empty = empty.with_states(cells.astype(np.int64).tobytes(), part[at].tobytes())
    return empty.translate(dx, dy)


def from_rows(empty: Value, rows: ArrayLike, x: int, y: int) -> Value:
    """The cells of a two-dimensional array, whose first is at x, y."""
    array = np.asarray(rows)
    if array.ndim != 2:
        raise InputError(f"a grid of cells needs two dimensions, not {array.ndim}")
    return _grid(empty, [x, y, *array.shape[::-1]], lambda chunk: array.flat[chunk])


def to_rows(value: Value, rect: list[int]) -> NDArray[np.uint8]:
    """The states of a rectangle, as a two-dimensional array."""
    x, y, width, height = rect
    if max(width, height, width * height) > _MOST_CELLS:
        raise LimitError("an array can have at most 2^36 cells")
    value.check_room("cells", width * height)
    rows = np.zeros((height, width), dtype=np.uint8)
    near, (dx, dy) = _split(x, y)
    value, band = value.crop(rect).translate(-dx, -dy), max(_CHUNK // max(width, 1), 1)
    for top in range(0, height if width else 0, band):
        cells = coords(value.occupied().crop([near[0], near[1] + top, width, band]))
        rows[cells[:, 1] - near[1], cells[:, 0] - near[0]] = read(value, cells)
    return rows


def fill(value: Value, spans: tuple[Span, Span], item: Any) -> Value:  # noqa: ANN401
    """Puts a state, an array or a soup in place of the cells within two slices."""
    cleared = value.clear(area(spans, value.occupied().bounding_box() or [0, 0, 0, 0]))
    if isinstance(item, float | np.floating):
        if not 0 <= item <= 1:
            raise InputError(f"a soup's density must be from 0 to 1, not {item}")
        item = {0: 1 - item, 1: item}
    elif np.ndim(item) == 0 and not isinstance(item, dict) and _states(item) <= 1:
        return cleared.fill(area(spans, None)) if item else cleared
    _, _, width, height = rect = area(spans, None)
    if isinstance(item, dict):
        weights = np.array([*item.values()], dtype=float)

        def states(chunk: slice) -> ArrayLike:
            # NumPy's global generator is what scripts seed.
            count = chunk.stop - chunk.start
            return np.asarray(np.random.choice([*item], count, p=weights / weights.sum()))

        return cleared.union(_grid(value.empty(), rect, states))
    array = np.asarray(item) if np.ndim(item) else np.broadcast_to(item, (height, width))
    if array.size != width * height:
        raise InputError(f"{array.size} states cannot fill {width} by {height} cells")
    return cleared.union(_grid(value.empty(), rect, lambda chunk: array.flat[chunk]))
