"""A board of fixed size."""

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import natural


class GameOfLife:
    """Life on a board with a dead edge, addressed by row and column from 0.

    >>> board = GameOfLife(3)
    >>> for column in range(3):
    ...     board[1, column] = True
    >>> board.step()
    >>> board.live_cells()
    [(0, 1), (1, 1), (2, 1)]
    """

    def __init__(self, rows: int = 10, columns: int | None = None) -> None:
        """An empty board, which is square unless `columns` is given."""
        width = rows if columns is None else columns
        self._shape = (natural(rows, "a board's side"), natural(width, "a board's side"))
        self._board = _core.Board(*self._shape)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return self._shape

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._board.population()

    @property
    def generation(self) -> int:
        """The number of generations since the start."""
        return self._board.generation()

    def step(self) -> None:
        """Advances by one generation."""
        self._board.advance(1)

    def advance(self, generations: int) -> None:
        """Advances by fewer than 2^64 generations. After Ctrl-C it has got part of the way."""
        self._board.advance(natural(generations, "the number of generations"))

    def clear(self) -> None:
        """Kills every cell and goes back to generation 0."""
        self._board.clear()

    def live_cells(self) -> list[tuple[int, int]]:
        """The row and column of each live cell, in reading order."""
        return self._board.live_cells()

    def to_numpy(self) -> NDArray[np.uint8]:
        """The board as an array of 0 and 1."""
        rows = np.zeros(self._shape, dtype=np.uint8)
        rows[tuple(np.array(self.live_cells(), dtype=np.int64).reshape(-1, 2).T)] = 1
        return rows

    def __getitem__(self, place: tuple[int, int]) -> bool:
        return self._board.is_alive(*self._checked(place))

    def __setitem__(self, place: tuple[int, int], alive: bool) -> None:
        self._board.set(*self._checked(place), bool(alive))

    def __repr__(self) -> str:
        rows, columns = self._shape
        return f"<GameOfLife of {rows} by {columns} at generation {self.generation}>"

    def _checked(self, place: tuple[int, int]) -> tuple[int, int]:
        if not all(0 <= at < side for at, side in zip(place, self._shape, strict=True)):
            raise IndexError(f"{place} is not on a board of {self._shape[0]} by {self._shape[1]}")
        return place
