"""A board of fixed size."""

import operator
import sys
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ._arguments import natural
from ._progress import Progress
from .errors import InputError
from .pattern import Pattern


def _line(cells: NDArray[np.uint8]) -> str:
    return "".join(f"{cell} " for cell in cells) + "\n"


class GameOfLife:
    """Life on a board with a dead edge, addressed by row and column from 0.

    >>> board = GameOfLife(3)
    >>> for column in range(3):
    ...     board[1, column] = True
    >>> board.step()
    >>> board.live_cells()
    [(0, 1), (1, 1), (2, 1)]
    """

    __iter__ = None

    def __init__(self, rows: int = 10, columns: int | None = None) -> None:
        """An empty board, which is square unless `columns` is given."""
        rows, columns = operator.index(rows), operator.index(rows if columns is None else columns)
        if min(rows, columns) < 1:
            raise InputError(f"a board cannot be {rows} by {columns}: each side must be at least 1")
        self._pattern = Pattern(rule=f"B3/S23:P{columns},{rows}")
        # A bounded plane is centred on 0, 0.
        self._area = (-(columns // 2), -(rows // 2), columns, rows)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return self._area[3], self._area[2]

    @property
    def rows(self) -> int:
        """The number of rows."""
        return self._area[3]

    @property
    def columns(self) -> int:
        """The number of columns."""
        return self._area[2]

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._pattern.population

    @property
    def generation(self) -> int:
        """The number of generations since the start."""
        return self._pattern.generation

    def set_alive(self, row: int, column: int) -> bool:
        """Brings a cell to life. Returns whether it is on the board; nothing changes otherwise."""
        return self._set(row, column, True)

    def set_dead(self, row: int, column: int) -> bool:
        """Kills a cell. Returns whether it is on the board."""
        return self._set(row, column, False)

    def is_alive(self, row: int, column: int) -> bool:
        """Whether a cell is alive. One that is off the board is not."""
        return self._has(row, column) and self[row, column]

    def print(self) -> None:
        """Prints the board."""
        sys.stdout.writelines(self._lines())

    def step(self) -> None:
        """Advances by one generation."""
        self.advance(1)

    def advance(self, generations: int, *, progress: Progress = False) -> None:
        """Advances by any number of generations."""
        generations = natural(generations, "the number of generations")
        self._pattern = self._pattern.advance(generations, progress=progress)

    def clear(self) -> None:
        """Kills every cell and goes back to generation 0."""
        self._pattern = Pattern(rule=self._pattern.getrule())

    def live_cells(self) -> list[tuple[int, int]]:
        """The row and column of each live cell, in reading order."""
        return [(y, x) for x, y in (self._pattern.coords() - self._area[:2]).tolist()]

    def to_numpy(self) -> NDArray[np.uint8]:
        """The board as an array of 0 and 1."""
        return self._pattern.to_numpy(self._area)

    def __getitem__(self, place: tuple[int, int]) -> bool:
        return bool(self._pattern[self._cell(place)])

    def __setitem__(self, place: tuple[int, int], alive: bool) -> None:
        self._pattern[self._cell(place)] = int(bool(alive))

    def __eq__(self, other: object) -> bool:
        """Whether both have the same size and the same live cells."""
        if not isinstance(other, GameOfLife):
            return NotImplemented
        return self.shape == other.shape and self._pattern == other._pattern

    def __copy__(self) -> "GameOfLife":
        board = GameOfLife(*self.shape)
        board._pattern = self._pattern()
        return board

    def __str__(self) -> str:
        """A line for each row, with a 1 or a 0 and then a space for each cell."""
        return "".join(map(_line, self.to_numpy()))

    def __repr__(self) -> str:
        rows, columns = self.shape
        return f"<GameOfLife of {rows} by {columns} with {self.population} live cells>"

    def _repr_png_(self) -> bytes:
        return self._pattern.picture(region=self._area).data

    def _lines(self) -> Iterator[str]:
        x, y, columns, rows = self._area
        for row in range(y, y + rows):
            yield _line(self._pattern.to_numpy((x, row, columns, 1))[0])

    def _has(self, row: int, column: int) -> bool:
        return 0 <= row < self.rows and 0 <= column < self.columns

    def _set(self, row: int, column: int, alive: bool) -> bool:
        if is_on_board := self._has(row, column):
            self[row, column] = alive
        return is_on_board

    def _cell(self, place: tuple[int, int]) -> tuple[int, int]:
        (row, column), (x, y, columns, rows) = place, self._area
        if not self._has(row, column):
            raise IndexError(f"{place} is not on a board of {rows} by {columns}")
        return x + operator.index(column), y + operator.index(row)
