"""The methods of `Pattern` that look for shapes in it."""

import operator
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from ._arguments import FilePath
from ._future import Future
from ._handle import EIGHT_ORIENTATIONS, Handle
from .errors import InputError
from .records import Code, Object, Placement

_NEIGHBOURS = "ooo$ooo$ooo!"


class Shapes(Future):
    """An argument that is a shape is a pattern, or an object as the command line takes it."""

    def _halo(self, halo: Handle | str) -> Self:
        return self._given(halo) if isinstance(halo, Handle) else self._given(halo).centre()

    def _in_every_layer(self) -> Self:
        """Only a lifetree's patterns have more than one."""
        return self

    def convolve(self, other: Handle | str, exclusive: bool = False) -> Self:
        """A copy of this pattern at each cell of `other`. If `exclusive`, overlaps cancel."""
        return self._new(self._value.convolve(self._given(other)._value, exclusive))

    def disjunct(self, other: Handle, exclusive: bool = False) -> Self:
        """The union, or the exclusive or."""
        return self ^ other if exclusive else self | other

    def match(
        self,
        live: Handle | str,
        dead: Handle | str | None = None,
        halo: Handle | str | None = None,
    ) -> Self:
        """A cell at each dx, dy that moves `live` onto live cells and `dead` onto dead ones.

        With `halo`, the cells that must be dead are those within it of any cell of `live`.
        """
        shape = self._given(live)
        around = self._given(dead or "") if halo is None else shape.convolve(self._halo(halo))
        return self._new(self._value.matches(shape._value, (around - shape)._value))

    def replace(
        self,
        live: Handle | str,
        replacement: Handle | str,
        dead: Handle | str | None = None,
        n_phases: int = 0,
        stepsize: int = 1,
        orientations: Iterable[str] = ("identity",),
        halo: Handle | str | None = None,
    ) -> Self:
        """Puts `replacement` in place of each `match`, in each of the orientations.

        `orientations="rotate4reflect"` means all eight. With `n_phases`, the pattern is advanced
        by `stepsize` and then replaced, that many times over.
        """
        if isinstance(orientations, str):
            orientations = (
                EIGHT_ORIENTATIONS if orientations == "rotate4reflect" else [orientations]
            )
        shapes = [self._given(shape or "") for shape in (live, replacement, dead)]
        forms = [[shape.transform(name) for shape in shapes] for name in orientations]
        pattern = self.__copy__()
        for step in [stepsize] * n_phases or [0]:
            before = pattern.advance(step)
            found = [(before.match(old, rim, halo), old, new) for old, new, rim in forms]
            pattern = before
            for places, old, _ in found:
                pattern -= places._in_every_layer().convolve(old)
            for places, _, new in found:
                pattern |= places._in_every_layer().convolve(new)
        return pattern

    def component_containing(
        self, seed: Handle | tuple[int, int] | None = None, halo: Handle | str = _NEIGHBOURS
    ) -> Self:
        """The cells that are linked to a seed, by steps that stay within `halo`."""
        if isinstance(seed, tuple):
            seed = self._new(self._value.crop((*seed, 1, 1)))
        seeds = self.onecell() if seed is None else self._given(seed)
        return self._new(self._value.connected_to(seeds._value, self._halo(halo)._value))

    def components(self, halo: Handle | str = _NEIGHBOURS) -> list[Self]:
        """The groups of cells that are linked by steps within `halo`, in no set order."""
        if halo == _NEIGHBOURS:
            return [self._new(value) for value in self._value.components()]
        parts, rest, steps = [], self.__copy__(), self._halo(halo)
        while rest:
            parts.append(rest.component_containing(halo=steps))
            rest -= parts[-1]
        return parts

    def stream(self, data_or_filename: Iterable[int] | FilePath) -> Self:
        """Copies of this spaceship on its own lane, with these gaps in generations.

        The last gap adds no copy. The gaps may also be text such as `"[0, 109, 0]"`, or in a file.
        """
        gaps = data_or_filename
        if isinstance(gaps, str) or not isinstance(gaps, Iterable):
            is_text = isinstance(gaps, str) and gaps.lstrip().startswith("[")
            text = str(gaps) if is_text else Path(gaps).read_text(encoding="utf-8-sig")
            words = re.findall(r"[^\s,\[\]]+", text)
            if odd := next((word for word in words if not re.fullmatch(r"-?\d+", word)), None):
                raise InputError(f"the gaps must be whole numbers, not {odd[:40]!r}")
            gaps = map(int, words)
        gaps = [operator.index(gap) for gap in gaps]
        if min(gaps, default=0) < 0:
            raise InputError("a stream cannot have a negative gap")
        return self._new(self._value.stream(gaps))

    def destream(self, other: Handle) -> list[int]:
        """The gaps between the copies of this spaceship in `other`, between two zeros."""
        gaps = self._value.destream(self._given(other)._value)
        return gaps if len(gaps) > 1 else [0, 0]

    def objects(self) -> list[Object]:
        """The separate objects as they are now, each with its code, place, period and heading."""
        objects, codes = [], {}
        for text, place, name, period, displacement in self._value.objects():
            if text not in codes:
                codes[text] = Code(text)
                codes[text].rule = str(self._value.rule())
            objects.append(Object(codes[text], Placement(*place), name, period, displacement))
        return objects

    def find(self, shape: Handle | FilePath) -> list[Placement]:
        """Each copy of an object, in any orientation and phase, that touches no other cell."""
        return [Placement(*place) for place in self._value.find(self._given(shape)._value)]

    def count(self, shape: Handle | FilePath) -> int:
        """How many copies `find` would list. The number may be huge."""
        return self._value.count(self._given(shape)._value)
