"""What lifelib has no name for, and what goes wrong."""

import copy
import doctest
import io
import pickle
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

import quadlife as ql

GLIDER = ql.Pattern("bo$2bo$3o!")
ROOT = Path(__file__).parents[2]


def naive_step(rows):
    around = sum(np.roll(rows, (dy, dx), (0, 1)) for dy in (-1, 0, 1) for dx in (-1, 0, 1)) - rows
    return ((around == 3) | (rows == 1) & (around == 2)).astype(np.uint8)


def test_arrays_go_in_and_out_and_advance_as_the_rule_says():
    rows = np.zeros((70, 90), dtype=np.uint8)
    rows[25:45, 30:60] = np.random.default_rng(1).integers(2, size=(20, 30))
    p, counts, lived = ql.Pattern.from_numpy(rows, -5, 10**30), [rows.sum()], rows.copy()
    for _ in range(20):
        rows = naive_step(rows)
        counts.append(rows.sum())
        lived |= rows
    region = (-5, 10**30, 90, 70)
    assert (p[20].to_numpy(region) == rows).all()
    assert (p.envelope(20).to_numpy(region) == lived).all()
    assert p.populations(20).tolist() == counts
    assert p.populations(20, 8).tolist() == [counts[at] for at in (0, 8, 16, 20)]
    assert ql.Pattern.from_numpy(rows.T[::-1] == 1).digest() == p[20]("rot90").digest()
    assert ql.Pattern().to_numpy().shape == (0, 0)


@pytest.mark.parametrize("grid", ["P14,9", "T14,9"])
def test_no_cell_is_lost_at_the_edges_of_a_grid(grid):
    rows, rule = np.random.default_rng(4).integers(2, size=(9, 14)), f"B3/S23:{grid}"
    bounded, free = (ql.Pattern.from_numpy(rows, -7, -4, it) for it in (rule, "B3/S23"))
    assert (bounded.to_numpy((-7, -4, 14, 9)) == rows).all()
    assert bounded == free == ql.Pattern(bounded.rle_string())
    assert bounded.replace("2o!", "o!") == free.replace("2o!", "o!")
    assert bounded.component_containing() == free.component_containing()
    assert bounded.wechsler == free.wechsler
    assert bounded.octodigest() == free.octodigest()


def test_integers_have_any_size():
    gun, n = ql.load("gosper-gun"), 10**100
    assert gun[30 * n].population == 36 + 5 * n
    assert gun.populations(60 * n, 30 * n).tolist() == [36, 36 + 5 * n, 36 + 10 * n]
    assert gun[30 * n].count(GLIDER) == n
    assert GLIDER[4 * n][n + 1, n] == 1
    assert GLIDER[4 * n].generation == 4 * n
    assert GLIDER[4 * n][-4 * n] == GLIDER
    assert GLIDER.until(f"live-in={n},{n},5,5", 10 * n).generation == 4 * n - 8
    assert GLIDER.until("population>5", n) is None
    assert "2^20000" in repr(GLIDER[2**20000])


def test_an_analysis_has_the_published_figures():
    found = ql.load("r-pentomino").analyze()
    assert (found.kind, found.lifespan, found.final_population) == ("stabilizes", 1103, 116)
    assert found.census[0] == ("xs4_33", "block", 8)
    assert str(GLIDER.analyze()).startswith("spaceship, period 4")
    assert ql.load("pulsar").analyze().figures.max_population == 72
    assert ql.load("gosper-gun").analyze().emits == [ql.Count("xq4_153", "glider", 1)]


def test_objects_and_their_placements_give_the_cells_back():
    ash, rebuilt = ql.load("r-pentomino")[1103], ql.Pattern()
    for code, (x, y, orientation, phase), *_ in ash.objects():
        part = ql.Pattern(code)[phase](orientation)
        rebuilt |= part(x - part.bounding_box[0], y - part.bounding_box[1])
    assert rebuilt == ash
    gliders = [it.placement[:2] for it in ash.objects() if it.name == "glider"]
    assert sorted(it[:2] for it in ash.find(GLIDER)) == sorted(gliders)
    assert len(gliders) == 6


def test_a_changed_pattern_forgets_its_period():
    p = copy.copy(GLIDER)
    assert p.period == 4
    p[:, :] = ql.Pattern("3o!")
    assert (p.period, GLIDER.period) == (2, 4)


@pytest.mark.parametrize("rule", ["B3/S23", "B2-a/S12", "B01245/S0125", "B3/S23:T20,21", "B2/S34H"])
@pytest.mark.filterwarnings("ignore:Golly cannot read")
def test_pickles_and_files_keep_everything(rule, tmp_path):
    p = ql.Pattern("#N Name\n#C Note\nb2o$2o$bo!", rule)(3, -4)[7]
    p.save(tmp_path / "a.mc.gz")
    p.save(tmp_path / "a.rle")
    for q in [pickle.loads(pickle.dumps(p)), *map(ql.load, tmp_path.iterdir())]:
        assert (q, q.getrule(), q.generation, q.comments) == (p, p.getrule(), 7, ["Note"])
        assert q[5] == p[5]
    assert ql.Pattern(p.rle_string())[5].digest() == p[5].digest()


def test_a_huge_pattern_pickles():
    p = ql.load("gosper-gun")[10**40]
    p.comments = ["Mine"]
    q = pickle.loads(pickle.dumps(p))
    assert (q, q.comments) == (p, ["Mine"])


def test_patterns_of_many_rules_and_engines_combine():
    others = [ql.Pattern("o!", f"B3{b}/S23{s}")(b, s) for b in range(4, 9) for s in range(4, 9)]
    total = ql.Engine(memory=16, threads=1).pattern()
    for other in others:
        total |= other
    assert (total.population, total.getrule()) == (25, "b3s23")


def test_a_warning_points_at_the_caller(tmp_path):
    with pytest.warns(ql.FileWarning, match="generation") as caught:
        GLIDER[4](-1, -1).save(tmp_path / "a.cells")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: ql.Pattern("x = 3, y = 1\n3k!"), ql.InputError, "line 2"),
        (lambda: ql.Pattern("o!", "B9/S"), ql.InputError, "B9"),
        (lambda: ql.Pattern(5), TypeError, "RLE text"),
        (lambda: ql.load(Path("no-such.rle")), FileNotFoundError, "no-such.rle"),
        (lambda: ql.load(ROOT / "Cargo.lock"), ql.InputError, "Cargo.lock"),
        (lambda: GLIDER.save("a.doc"), ql.InputError, "extension"),
        (lambda: GLIDER[2**200_000], ql.LimitError, "limit"),
        (lambda: GLIDER(2**200_000, 0), ql.LimitError, "limit"),
        (lambda: GLIDER(2**70, 0).coords(), ql.LimitError, "64 bits"),
        (lambda: (GLIDER + GLIDER(10**9, 10**9)).to_numpy(), ql.LimitError, "array"),
        (lambda: (GLIDER + GLIDER(10**9, 10**9)).wechsler, ql.LimitError, "area"),
        (lambda: ql.load("gosper-gun")[10**30].coords(), ql.OutOfMemoryError, "cells"),
        (lambda: ql.load("gosper-gun")[10**30].objects(), ql.OutOfMemoryError, "objects"),
        (lambda: ql.load("gosper-gun")[10**30].find(GLIDER), ql.OutOfMemoryError, "copies"),
        (lambda: GLIDER.populations(10**30), ql.OutOfMemoryError, "populations"),
        (lambda: ql.Engine(memory=1).pattern("2o$2o!", "B2/S")[10**6], MemoryError, "memory"),
        (lambda: ql.load("acorn")[-1], ql.NotPeriodicError, "not periodic"),
        (lambda: GLIDER.envelope(-1), ql.InputError, "negative"),
        (lambda: GLIDER.populations(5, 0), ql.InputError, "step"),
        (lambda: GLIDER[0:4:2, :], ql.InputError, "step"),
        (lambda: GLIDER[np.array([[0.5, 1]])], ql.InputError, "whole"),
        (lambda: GLIDER[np.array([1, 2, 3])], ql.InputError, "shape"),
        (lambda: GLIDER[1.5], TypeError, "integer"),
        (lambda: GLIDER + 1, TypeError, "Pattern"),
        (lambda: list(GLIDER), TypeError, "iterable"),
        (lambda: GLIDER.match(""), ql.InputError, "no live cells"),
        (lambda: GLIDER.picture(size=(0, 0)), ql.InputError, "pixel"),
        (lambda: GLIDER.picture(size=100), ql.InputError, "width and a height"),
        (lambda: GLIDER.picture(region=(0, 0, -1, 5)), ql.InputError, "region"),
        (lambda: GLIDER.animation(-1), ql.InputError, "frames"),
        (lambda: ql.GameOfLife(3)[1.5, 1], TypeError, "integer"),
        (lambda: ql.GameOfLife(0), ql.InputError, "side"),
        (lambda: ql.GameOfLife(3)[3, 0], IndexError, "not on a board"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause) as caught:
        call()
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_board_has_a_dead_edge():
    rows, board = np.random.default_rng(2).integers(2, size=(9, 14)), ql.GameOfLife(9, 14)
    for place in np.ndindex(9, 14):
        board[place] = rows[place]
    board.advance(11)
    for _ in range(11):
        rows = naive_step(np.pad(rows, 1))[1:-1, 1:-1]
    assert (board.to_numpy() == rows).all()
    assert (board.population, board.generation) == (rows.sum(), 11)
    board.advance(10**18)
    assert board.generation == 10**18 + 11


def test_images_show_the_cells(tmp_path):
    picture = GLIDER.picture(region=(0, 0, 3, 3), cell_size=10)
    grey = np.array(PIL.Image.open(io.BytesIO(picture.data)).convert("L"))
    assert ((grey[5::10, 5::10] < 128) == GLIDER.to_numpy()).all()
    ql.load("gosper-gun").animation().save(tmp_path / "gun.gif")
    assert PIL.Image.open(tmp_path / "gun.gif").n_frames == 30
    assert "a &lt;b" in ql.load("acorn").chart(100, title="a <b", svg=True).data.decode()
    with pytest.raises(ql.InputError, match=r"\.png"):
        picture.save(tmp_path / "a.gif")


def test_everything_public_is_documented_and_the_examples_hold():
    for name in ql.__all__:
        thing = getattr(ql, name)
        assert thing.__doc__, name
    for name in dir(ql.Pattern):
        assert name.startswith("_") or getattr(ql.Pattern, name).__doc__, name
    names = [
        it.name for it in pkgutil.iter_modules(ql.__path__, "quadlife.") if "._" not in it.name
    ]
    results = [doctest.testmod(import_module(name)) for name in ["quadlife", *names]]
    assert sum(it.attempted for it in results) > 5
    assert not any(it.failed for it in results)


def test_the_manual_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "".join((ROOT / "docs" / page).read_text() for page in ["python.md", "board.md"])
    blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert len(blocks) > 2
    scope = {"__name__": "manual"}
    for block in blocks:
        exec(block, scope)  # noqa: S102


def test_a_synthesis_goes_back():
    synthesis = ql.Pattern("bo$2bo2bo$3obo$4b3o!")
    assert synthesis[-40][40] == synthesis != synthesis[-40]
    with pytest.raises(ql.NotPeriodicError, match="not periodic"):
        ql.load("acorn")[-1]


def test_an_object_is_given_as_on_the_command_line(tmp_path):
    start = ql.load("r-pentomino")
    ash, first = start[1103], next(at for at in range(100) if start[at].count("glider"))
    ql.load("glider").save(tmp_path / "ship.rle")
    for glider in [
        "glider",
        "xq4_153",
        "bo$2bo$3o!",
        tmp_path / "ship.rle",
        f"{tmp_path}/ship.rle",
    ]:
        assert len(ash.find(glider)) == ash.count(glider) == 6
        assert start.until(f"appears={glider}", 1000).generation == first
    with pytest.raises(OSError, match="glidr"):
        ash.find("glidr")


def test_patterns_are_built_from_parts_and_unit_cells(tmp_path):
    text = "object,x,y,orientation,delay\nblock,0,0,,\nglider,10,10,rot180,8\n"
    (tmp_path / "parts.csv").write_text(text)
    built = ql.compose(text)
    assert built == ql.compose(tmp_path / "parts.csv") == ql.Engine().compose(text)
    assert built == ql.compose(built.objects())
    assert [(it.x, it.y) for it in built.find("glider")] == [(12, 12)]
    assert ql.Pattern("obo!").metafy("o!", ql.load("block"), 4) == ql.Pattern("2o2bo3b2o$2o6b2o!")


def test_a_board_is_edited_compared_and_printed(capsys):
    board = ql.GameOfLife(2, 3)
    assert board.set_alive(0, 1) and board.set_alive(1, 2) and not board.set_alive(2, 0)
    kept = copy.copy(board)
    assert board.set_dead(1, 2) and not board.is_alive(1, 2) and not board.is_alive(-1, 0)
    assert board != kept and kept.set_dead(1, 2) and board == kept != ql.GameOfLife(3)
    board.print()
    assert capsys.readouterr().out == str(board) == "0 1 0 \n0 0 0 \n"


@pytest.mark.parametrize("rule", ["B3/S2-i34q", "B3/S2-i34q:T30,20"])
def test_objects_are_composed_under_their_own_rule(rule):
    p = ql.Pattern("xq5_27", rule=rule)[3]
    objects = pickle.loads(pickle.dumps(p.objects()))
    again = ql.compose(it._replace(name="any") for it in objects)
    assert (again, again.getrule()) == (p, p.getrule())
    with pytest.raises(TypeError, match="Placement"):
        ql.compose(p.find(p))


def test_a_board_too_large_to_list_is_not_spelt_out():
    with pytest.raises(ql.LimitError):
        str(ql.GameOfLife(2 * 10**9))
