"""Between quadlife's states and lifelib's values, each bit of which is a layer of two-state cells."""

import itertools
import re
from collections.abc import Iterable, Sequence

import numpy as np

from .. import _cells
from .._core import Rule, Value
from .._handle import EIGHT_ORIENTATIONS
from ..errors import InputError

ANY_VALUES = "/2/256"
"""A rule that can hold any value of eight layers as a state."""

_HISTORY = {1: 3, 2: 2, 3: 11, 4: 10, 5: 15, 6: 0}
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def has_history(rule: Rule) -> bool:
    """Whether the rule is a History rule."""
    return "History" in str(rule)


def value_of(state: int, rule: Rule | None) -> int:
    """The value for a state above 0. With no rule, they are the same."""
    if rule and has_history(rule):
        return _HISTORY[state]
    if rule and state > 1 and re.match(r"g\d+b", str(rule)):
        return 4 * (rule.states() - state) - 2
    return state


def state_of(value: int, rule: Rule) -> int:
    """The state for a value above 0."""
    if has_history(rule):
        if value % 2 == 0:
            return 2 if value == 2 else 4
        return 1 if value <= 3 else 5 if value & 4 else 3
    for state in range(1, rule.states()):
        if value_of(state, rule) == value:
            return state
    raise InputError(
        f"{rule} has no state for the value {value}; in RLE with no header, a letter is a value"
    )


def split(cells: Value, empty: Value, rule: Rule | None) -> list[Value]:
    """The layers of cells that have states, in the engine of `empty`."""
    layers = [empty.with_generation(cells.generation()).with_comments(cells.comments())]
    for state, part in cells.cells_by_state():
        value = value_of(state, rule)
        layers += [empty] * (value.bit_length() - len(layers))
        layers = [it.union(part) if value >> at & 1 else it for at, it in enumerate(layers)]
    return layers


def flatten(layers: Sequence[Value]) -> Value:
    """The cells that are in any layer."""
    cells = layers[0]
    for layer in layers[1:]:
        cells = cells.union(layer)
    return cells


def join(layers: Sequence[Value], empty: Value, as_they_are: bool = False) -> Value:
    """The same cells under the rule of `empty`, with its state for each value or else the value."""
    groups = {0: flatten(layers)}
    for at, layer in enumerate(layers):
        inside = {value | 1 << at: cells.intersection(layer) for value, cells in groups.items()}
        outside = {value: cells.difference(layer) for value, cells in groups.items()}
        groups = {value: it for value, it in (inside | outside).items() if not it.is_empty()}
    whole = empty.with_generation(layers[0].generation())
    for value, cells in groups.items():
        whole = whole.with_state_in(cells, value if as_they_are else state_of(value, empty.rule()))
    return whole


def advance_history(layers: Sequence[Value], empty: Value, generations: int) -> list[Value]:
    """Layer 1 gains each cell that is ever alive, and layer 2 keeps those that never die."""
    nothing = layers[0].empty()
    live, seen, lasting, *rest = *layers, *[nothing] * (3 - len(layers))
    start = empty.with_generation(live.generation()).with_state_in(live, 1)
    later = start.with_state_in(live.intersection(lasting), 5).advance(generations, None)
    live, trail, lasting = (*split(later, nothing, empty.rule()), nothing, nothing)[:3]
    return [live, seen.union(trail), lasting, *rest]


def wechsler(layers: Sequence[Value]) -> str:
    """The code of each layer, joined by underscores, in the orientation that gives the least."""
    codes = []
    for name in EIGHT_ORIENTATIONS:
        turned = [layer.orient(name) for layer in layers]
        x, y, _, _ = flatten(turned).bounding_box() or (0, 0, 0, 0)
        codes.append("_".join(_strips(it.translate(-x, -y)) for it in turned))
    return least(codes)


def least(codes: Iterable[str]) -> str:
    """The shortest code, and of those the first."""
    return min(codes, key=lambda code: (len(code), code))


def _strips(layer: Value) -> str:
    x, y = _cells.coords(layer).T
    if not len(x):
        return "0"
    strips = np.zeros((y.max() // 5 + 1, x.max() + 1), dtype=int)
    np.add.at(strips, (y // 5, x), 1 << y % 5)
    text = "z".join("".join(_DIGITS[it] for it in strip).rstrip("0") for strip in strips)
    return "".join(
        _gap(len([*run])) if it == "0" else "".join(run) for it, run in itertools.groupby(text)
    )


def _gap(length: int) -> str:
    whole, rest = divmod(length, 39)
    return "yz" * whole + (["", "0", "w", "x"][rest] if rest < 4 else "y" + _DIGITS[rest - 4])
