"""Conway's Game of Life on an unbounded grid, exact at any size.

>>> import quadlife as ql
>>> ql.load("gosper-gun")[30 * 10**20].population
500000000000000000036

A two-state lifelib script runs after `import quadlife as lifelib`.
"""

import os
from importlib.metadata import version

from . import _core
from .board import GameOfLife
from .census import Census, Tally, search
from .engine import Engine, Lifetree, Session, load, load_each, load_rules
from .errors import (
    Error,
    FileWarning,
    InputError,
    LimitError,
    NotPeriodicError,
    OutOfMemoryError,
    UnsupportedError,
)
from .images import Image
from .pattern import Pattern
from .records import Analysis, Count, Fall, Figures, Object, Placement

__all__ = [
    "Analysis",
    "Census",
    "Count",
    "Engine",
    "Error",
    "Fall",
    "Figures",
    "FileWarning",
    "GameOfLife",
    "Image",
    "InputError",
    "Lifetree",
    "LimitError",
    "NotPeriodicError",
    "Object",
    "OutOfMemoryError",
    "Pattern",
    "Placement",
    "Session",
    "Tally",
    "UnsupportedError",
    "load",
    "load_each",
    "load_rules",
    "search",
]

__version__ = version("quadlife")

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_core.before_fork,
        after_in_parent=_core.after_fork_in_parent,
        after_in_child=_core.after_fork_in_child,
    )
