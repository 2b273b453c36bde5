"""Sends a glider at a block on every lane, over a Dask cluster, and tabulates the outcomes."""

from collections import defaultdict
from concurrent.futures import Executor

import quadlife as ql

LANES = range(-8, 9)


def outcome(collision: ql.Pattern) -> str:
    """What is left in the end, such as `2 block, 1 glider`."""
    census = collision.analyze().census or []
    return ", ".join(f"{it.copies} {it.name or it.apgcode}" for it in census) or "nothing"


def tabulate(executor: Executor) -> dict[str, list[int]]:
    """The lanes that give each outcome. Any executor will do."""
    glider, block = ql.load("glider"), ql.load("block")
    collisions = [glider + block(20 + lane, 20) for lane in LANES]
    lanes = defaultdict(list)
    for lane, left in zip(LANES, executor.map(outcome, collisions), strict=True):
        lanes[left].append(lane)
    return dict(lanes)


if __name__ == "__main__":
    from distributed import Client

    # Give a scheduler's address here to use other machines.
    with Client() as client:
        for left, lanes in tabulate(client.get_executor()).items():
            print(f"{left}: lanes {lanes}")
