"""The methods of a lifetree's pattern that turn it into frames of an animation."""

from collections.abc import Iterator, Sequence
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._arguments import FilePath
from ..images import Image
from ..pattern import Pattern

Floats: TypeAlias = NDArray[np.floating[Any]]


def _shares(points: Floats) -> tuple[NDArray[np.int64], Floats]:
    """Some cells of an axis, and each one's share in each point, from the gaps on both sides."""
    cells = np.arange(round(points.min()), round(points.max()) + 1)
    ends = np.sort([points[:-1], points[1:]], axis=0)
    middles = cells[:, None]
    inside = (np.minimum(ends[1], middles + 0.5) - np.maximum(ends[0], middles - 0.5)).clip(0)
    gaps = np.pad(inside / inside.sum(axis=0), ((0, 0), (1, 1)))
    return cells, (gaps[:, :-1] + gaps[:, 1:]) / 2


class Frames(Pattern):
    """A camera moves by `displacement` while the pattern advances by `gens`."""

    def sample(self, exes: Floats, whys: Floats) -> Floats:
        """The mean value of the cells around each point of a grid, indexed `[y, x]`."""
        (xs, across), (ys, down) = _shares(np.asarray(exes)), _shares(np.asarray(whys))
        places = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        return np.asarray(down.T @ self[places].reshape(len(ys), len(xs)) @ across)

    def smooth_step(self, frames: int, gens: int) -> Iterator[Self]:
        """The pattern in each frame."""
        pattern = self
        for frame in range(frames):
            yield pattern
            pattern = pattern.advance((frame + 1) * gens // frames - frame * gens // frames)

    def voxels(self, frames: int, gens: int, displacement: Sequence[float]) -> list[Floats]:
        """The coordinates of the cells in each frame, as the camera sees them."""
        step = np.array(displacement) / frames
        return [it.coords() - at * step for at, it in enumerate(self.smooth_step(frames, gens))]

    def centre_and_pixel_size(
        self, gens: int, displacement: Sequence[float], width: int, height: int
    ) -> tuple[float, float, float]:
        """The x, y and cells to a pixel of a camera that keeps every cell in view."""
        cells = np.vstack(self.voxels(gens, gens, displacement))
        x, y = (cells.min(axis=0) + cells.max(axis=0)) / 2
        return float(x), float(y), float(max((np.ptp(cells, axis=0) + 4) / (width, height)))

    def animate(
        self,
        frames: int,
        gens: int,
        displacement: Sequence[float],
        params: Sequence[float],
        width: int,
        height: int,
    ) -> list[Floats]:
        """A `sample` for each frame. `params` are those from `centre_and_pixel_size`."""
        xs, ys = (
            middle + params[2] * (np.arange(count) - (count - 1) / 2)
            for middle, count in zip(params, (width, height), strict=False)
        )
        dx, dy = np.array(displacement) / frames
        steps = enumerate(self.smooth_step(frames, gens))
        return [it.sample(xs + at * dx, ys + at * dy) for at, it in steps]

    def make_gif_internal(
        self, p: int, disp: Sequence[float], width: int = 350, height: int = 350, **_style: object
    ) -> list[NDArray[np.uint8]]:
        """A grey frame for each generation of a period, indexed `[y, x, colour]`."""
        camera = self.centre_and_pixel_size(p, disp, width, height)
        frames = self.animate(p, p, disp, camera, width, height)
        return [np.dstack([255 * it.clip(0, 1)] * 3).round().astype(np.uint8) for it in frames]

    def make_gif(
        self,
        filename: FilePath | None = None,
        fps: float = 25,
        reorient: object = True,
        width: int = 350,
        height: int = 350,
        **_style: object,
    ) -> Self | list[NDArray[np.uint8]]:
        """Saves an `animation` and returns the pattern. With no file, it returns the frames."""
        if filename is None:
            moved = self.oscar().get("displacement", (0, 0))
            return self.make_gif_internal(self.period, moved, width, height)
        self.animation(fps=fps, size=(width, height)).save(filename)
        return self

    def gif(
        self,
        filename: FilePath | None = None,
        width: int = 350,
        height: int = 350,
        **_style: object,
    ) -> Image:
        """An `animation`, which is also saved if there is a file name."""
        image = self.animation(size=(width, height))
        if filename is not None:
            image.save(filename)
        return image
