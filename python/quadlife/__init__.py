"""Conway's Game of Life on an unbounded grid, exact at any size.

>>> import quadlife as ql
>>> ql.load("gosper-gun")[30 * 10**20].population
500000000000000000036

A lifelib script runs after `import quadlife as lifelib`.
"""

import os
from importlib.metadata import version

from . import _core, autocompile, genera, pythlib
from .autocompile import (
    add_cygdir,
    apilines,
    compile_rules,
    install_cygwin,
    lifelib_dir,
    load_rules,
    reset_tree,
    run_tests,
    set_rules,
)
from .board import GameOfLife
from .census import Census, Tally, search
from .engine import Engine, compose, load, load_each
from .errors import (
    Error,
    FileWarning,
    InputError,
    LimitError,
    NotPeriodicError,
    OutOfMemoryError,
    UnsupportedError,
)
from .genera import sanirule
from .images import Image
from .pattern import Pattern
from .pythlib import registry
from .pythlib.session import Lifetree, Session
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
    "add_cygdir",
    "apilines",
    "autocompile",
    "compile_rules",
    "compose",
    "genera",
    "install_cygwin",
    "lifelib_dir",
    "load",
    "load_each",
    "load_rules",
    "pythlib",
    "registry",
    "reset_tree",
    "run_tests",
    "sanirule",
    "search",
    "set_rules",
]

__version__ = version("quadlife")

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_core.before_fork,
        after_in_parent=_core.after_fork_in_parent,
        after_in_child=_core.after_fork_in_child,
    )
