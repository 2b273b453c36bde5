"""Checking arguments, and turning them into what the compiled module takes."""

import operator
import sys
import warnings
from collections.abc import Callable
from os import PathLike
from typing import NoReturn, SupportsIndex, TypeAlias

from .errors import FileWarning, InputError, UnsupportedError

FilePath: TypeAlias = str | PathLike[str]

NO_BROWSER = "it needs LifeViewer in a browser; use `picture` or `animation`"
NO_COMPILER = "it serves lifelib's compiler, and quadlife compiles nothing"
NO_NETWORK = "quadlife never uses the network"


def natural(number: SupportsIndex, what: str) -> int:
    """An integer that is not negative."""
    whole = operator.index(number)
    if whole < 0:
        raise InputError(f"{what} cannot be negative")
    return whole


def warn(messages: list[str]) -> None:
    """Passes on the library's warnings about a file, from the line that called the package."""
    if not messages:
        return
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("quadlife."):
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, FileWarning, stacklevel=level)


def unsupported(name: str, reason: str) -> Callable[..., NoReturn]:
    """A method that stands for one of lifelib's, and says why it is missing."""

    def refuse(*_arguments: object, **_keywords: object) -> NoReturn:
        raise UnsupportedError(f"lifelib's {name} is not supported: {reason}")

    refuse.__doc__ = f"Not supported: {reason}."
    return refuse
