"""The methods of `Pattern` that write it to a file or draw it."""

import gzip
import operator
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from ._arguments import FilePath, natural, warn
from ._core import Value
from ._engines import options, shared
from ._handle import Handle
from ._progress import Progress, reporting
from .errors import InputError
from .images import Image

# A picture with no size of its own fits in a square with this side.
_SIDE = 480

_FORMATS = ("rle", "mc", "macrocell", "cells", "plaintext", "life106", "lif", "life")


class Output(Handle):
    """Sizes are in pixels, a region is x, y, width and height, and a theme is light or dark."""

    @cached_property
    def comments(self) -> list[str]:
        """The comments of the file that it came from. They are saved with it."""
        return self._value.comments()

    def __getstate__(self) -> tuple[bytes, bool, int | None, int | None]:
        engines = self._engines
        return self._with_comments(None).write("mc"), engines.like_lifelib, *engines.limits

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        # The first version of the format has no limits.
        macrocell, like_lifelib, *limits = state
        memory, threads = limits or (None, None)
        self._engines = shared(memory, threads, like_lifelib)
        self._value = self._engines.adopt(*options(memory, threads).parse(macrocell, None))

    def rle_string(self, filename: object = None, autoremove: object = True) -> str:
        """The shape and rule as RLE text, which is the same wherever the cells lie.

        As in lifelib, the arguments have no effect.
        """
        return self._value.rle().decode()

    def save(
        self,
        filename: FilePath,
        file_format: str = "deduce",
        compressed: bool = False,
        tempfile: object = None,
        *,
        header: str | None = None,
        footer: str | None = None,
        comments: str | Iterable[str] | None = None,
        save_comments: bool = True,
    ) -> None:
        """Saves as `rle`, `mc`, `cells` or `life106`, by default as the extension says.

        A name that ends in `.gz` is compressed. `comments` takes the place of the pattern's own,
        and `header` and `footer` are text to put before and after the whole. `tempfile` is not needed.
        """
        path = Path(filename)
        is_gzip = path.suffix.lower() == ".gz"
        compressed = (
            is_gzip or file_format.endswith(".gz") or (compressed and file_format != "deduce")
        )
        chosen = None if file_format == "deduce" else file_format.removesuffix(".gz").lstrip(".")
        named = chosen or (Path(path.stem) if is_gzip else path).suffix[1:]
        if self._engines.like_lifelib and named.lower() not in _FORMATS:
            chosen = named = "mc"
        value = self._with_comments(comments) if save_comments else self._value.without_metadata()
        if named.lower() == "mc" and self._engines.like_lifelib and not self._has_grid():
            value = value.translate(0, 1)
        if not (header or footer) and compressed == is_gzip:
            warn(value.save(path, chosen))
            return
        text = value.write("life106" if named.lower() in ("lif", "life") else named)
        text = (header or "").encode() + text + (footer or "").encode()
        path.write_bytes(gzip.compress(text) if compressed else text)

    write_file = save

    def write_rle(
        self,
        filename: FilePath,
        header: str | None = None,
        footer: str | None = None,
        comments: str | Iterable[str] | None = None,
        file_format: str = "rle",
        save_comments: bool = True,
    ) -> None:
        """Like `save`, but in RLE whatever the extension."""
        self.save(
            filename,
            file_format,
            header=header,
            footer=footer,
            comments=comments,
            save_comments=save_comments,
        )

    def _with_comments(self, comments: str | Iterable[str] | None) -> Value:
        if comments is None:
            comments = self.comments
        lines = comments.splitlines() if isinstance(comments, str) else comments
        return self._value.with_comments([line.removeprefix("#C ") for line in lines])

    def picture(
        self,
        *,
        size: tuple[int, int] | None = None,
        region: Sequence[int] | None = None,
        cell_size: int | None = None,
        theme: str = "light",
    ) -> Image:
        """A PNG picture, at whatever zoom shows the whole pattern or the region."""
        return Image("png", self._value.png(_framing(size, region, cell_size, theme)))

    def animation(
        self,
        frames: int | None = None,
        step: int | None = None,
        *,
        fps: float | None = None,
        size: tuple[int, int] | None = None,
        region: Sequence[int] | None = None,
        cell_size: int | None = None,
        theme: str = "light",
        progress: Progress = False,
    ) -> Image:
        """A GIF with `step` generations to a frame. By default, a periodic pattern or gun loops."""
        framing = _framing(size, region, cell_size, theme)
        frames = frames and natural(frames, "the number of frames")
        step = step and natural(step, "the step")
        with reporting(progress, self.generation, frames and frames * (step or 1)) as report:
            return Image("gif", self._value.gif(framing, frames, step, fps, report))

    def chart(
        self,
        generations: int,
        *,
        log: bool = False,
        title: str | None = None,
        size: tuple[int, int] = (720, 432),
        theme: str = "light",
        svg: bool = False,
        progress: Progress = False,
    ) -> Image:
        """A chart of the population over this many generations, as PNG or else SVG."""
        generations = natural(generations, "the number of generations")
        with reporting(progress, self.generation, generations) as report:
            data = self._value.chart(generations, (_pixels(size), log, title, theme), svg, report)
        return Image("svg" if svg else "png", data)

    def _repr_png_(self) -> bytes:
        return self.picture().data


def _pixels(size: Sequence[int]) -> tuple[int, int]:
    if not isinstance(size, Sequence) or len(size) != 2 or not all(0 <= it < 2**32 for it in size):
        raise InputError(f"a size is a width and a height in pixels, not {size!r}")
    return operator.index(size[0]), operator.index(size[1])


def _framing(
    size: Sequence[int] | None, region: Sequence[int] | None, cell_size: int | None, theme: str
) -> tuple[tuple[int, int] | None, int, Sequence[int] | None, int | None, str]:
    if region is not None and (len(region) != 4 or min(region[2:]) < 0):
        raise InputError(f"a region is x, y, width and height, not {region!r}")
    if cell_size is not None and not 0 <= operator.index(cell_size) < 2**32:
        raise InputError(f"a cell cannot be {cell_size} pixels wide")
    return None if size is None else _pixels(size), _SIDE, region, cell_size, str(theme)
