"""The package beside lifelib on many small patterns, and beside the command line on large ones.

Usage: speed.py [QUADLIFE CASES.tsv FOLDER], with the command, a cases file and its patterns.
"""

import csv
import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from statistics import geometric_mean
from types import ModuleType
from typing import TypeVar

import lifelib

import quadlife

RUNS = 3
GENERATIONS = 256
CODES = [
    "xs4_33",
    "xs7_2596",
    "xp2_7",
    "xp2_318c",
    "xp15_4r4z4r4",
    "xq4_153",
    "xq4_6frc",
    "xq4_27dee6",
]
TURNS = ["identity", "rot90", "flip_x", "swap_xy"]

# It prints the population and the time from loading on, as the command does.
LARGE = """
import sys, time, quadlife
started = time.perf_counter()
print(quadlife.load(sys.argv[1])[int(sys.argv[2])].population, time.perf_counter() - started)
"""

T = TypeVar("T")


def collisions(library: ModuleType) -> tuple[tuple[int, int], float]:
    """The total population and the number of distinct outcomes of 100,000 three-glider collisions."""
    tree = library.load_rules("b3s23").lifetree(n_layers=1)
    glider = tree.pattern("bo$2bo$3o!")
    started = time.perf_counter()
    seconds = [glider[phase]("rot90") for phase in range(4)]
    thirds = [glider[phase]("rot180") for phase in range(4)]
    total, outcomes = 0, set()
    for second, third in product(seconds, thirds):
        for a, b, c, d in product(range(-12, 13), range(20, 25), range(20, 30), range(20, 25)):
            later = (glider + second.shift(a, b) + third.shift(c, d))[GENERATIONS]
            total += later.population
            outcomes.add(later.digest())
    return (total, len(outcomes)), time.perf_counter() - started


def small_objects(library: ModuleType, job: str) -> tuple[tuple[object, ...], float]:
    """The answers for 4,000 small objects, none of which has been asked about before."""
    tree = library.load_rules("b3s23").lifetree(n_layers=1)
    bases = [tree.pattern(code) for code in CODES]
    objects = [it[at % 15](TURNS[at % 4], at, 3 * at) for at in range(500) for it in bases]
    texts = [it.rle_string().split()[-1] for it in objects]
    started = time.perf_counter()
    if job == "pattern":
        made = [tree.pattern(text) for text in texts]
    elif job == "rle_string":
        texts = [it.rle_string() for it in objects]
    else:
        answers = tuple(getattr(it, job) for it in objects)
        return answers, time.perf_counter() - started
    seconds = time.perf_counter() - started
    made = made if job == "pattern" else [tree.pattern(text) for text in texts]
    return tuple(it.population for it in made), seconds


def from_python(path: Path, generations: int) -> tuple[str, float]:
    """A population and a time, from a new process."""
    command = [sys.executable, "-c", LARGE, str(path), str(generations)]
    population, seconds = subprocess.check_output(command, text=True).split()
    return population, float(seconds)


def from_command(program: str, path: Path, generations: int) -> tuple[str, float]:
    """Likewise."""
    command = [program, "run", str(path), "-g", str(generations), "--json"]
    summary = json.loads(subprocess.check_output(command))
    return summary["population"], summary["stats"]["seconds"]


def best_times(*jobs: Callable[[], tuple[T, float]]) -> list[float]:
    """Runs the jobs in turn, and checks that they all give the same result."""
    rounds = [[job() for job in jobs] for _ in range(RUNS)]
    results = {result for outcomes in rounds for result, _ in outcomes}
    if len(results) != 1:
        sys.exit(f"the results differ: {results}")
    return [min(seconds for _, seconds in runs) for runs in zip(*rounds, strict=True)]


def compare_with_command(program: str, cases: str, folder: str) -> None:
    """Prints a row for each case."""
    ratios = []
    for case in csv.DictReader(Path(cases).read_text().splitlines(), delimiter="\t"):
        job = Path(folder, case["file"]), int(case["generations"])
        ours, command = best_times(partial(from_python, *job), partial(from_command, program, *job))
        ratios.append(ours / command)
        print(
            f"{case['file']}: {ours:.3f} s, command {command:.3f} s, {ratios[-1]:.2f} of its time"
        )
    print(f"geometric mean: {geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    for job in ["period", "displacement", "apgcode", "rle_string", "pattern"]:
        ours, theirs = best_times(*(partial(small_objects, it, job) for it in (quadlife, lifelib)))
        print(f"{job}: {ours * 250:.1f} us, lifelib {theirs * 250:.1f} us, {theirs / ours:.1f}x")
    ours, theirs = best_times(partial(collisions, quadlife), partial(collisions, lifelib))
    print(f"collisions: {ours:.2f} s, lifelib {theirs:.2f} s, {theirs / ours:.1f}x")
    if sys.argv[1:]:
        compare_with_command(*sys.argv[1:])
