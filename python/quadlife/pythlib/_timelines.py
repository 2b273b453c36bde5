"""Macrocell files that hold several frames."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ..errors import InputError

_NODE = re.compile(r"[\d.*$]")


def _children(line: str) -> list[int]:
    level, *parts = line.split()
    return [] if level == "1" else [*map(int, parts)]


def _renumbered(line: str, number: Callable[[int], int]) -> str:
    children = [str(child and number(child)) for child in _children(line)]
    return " ".join([line.split()[0], *children]) if children else line


def frames(text: str) -> Iterator[str]:
    """A macrocell file for each frame, with the nodes that it uses."""
    lines = text.splitlines()
    head = [line for line in lines if line.startswith(("[M2]", "#R", "#CLL"))]
    nodes = [line for line in lines if _NODE.match(line)]
    for root in re.findall(r"^#FRAME +\d+ +(\d+)", text, re.MULTILINE):
        used, waiting = {0}, {int(root)}
        while waiting:
            used |= waiting
            if max(used) > len(nodes):
                raise InputError(f"the timeline has no node {max(used)}")
            waiting = {child for at in waiting if at for child in _children(nodes[at - 1])} - used
        numbers = {old: new for new, old in enumerate(sorted(used))}
        lines = [_renumbered(nodes[at - 1], numbers.__getitem__) for at in numbers if at]
        yield "\n".join([*head, *lines, ""])


def joined(files: Iterable[str], start: int, exponent: int) -> str:
    """One file with a frame for each of these, `2^exponent` generations apart."""
    head: list[str] = []
    nodes: list[str] = []
    roots: list[int] = []
    for text in files:
        lines, before = text.splitlines(), len(nodes)
        head = head or [line for line in lines if line.startswith(("[M2]", "#R", "#CLL"))]
        moved = partial(operator.add, before)
        nodes += [_renumbered(line, moved) for line in lines if _NODE.match(line)]
        roots.append(len(nodes) if len(nodes) > before else 0)
    marks = (f"#FRAME {at} {root}" for at, root in enumerate(roots))
    return "\n".join([*head, f"#FRAMES {len(roots)} {start} 2^{exponent}", *nodes, *marks, ""])
