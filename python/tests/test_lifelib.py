"""Each script runs on PyPI's lifelib and on quadlife, with seeded patterns, and must agree."""

import copy
import random
from pathlib import Path

import lifelib
import numpy as np
import pytest

import quadlife

RULES = ("b3s23", "b3s2-i34q")
GLIDER, BLOCK, SQUARE = "bo$2bo$3o!", "2o$2o!", "5o$5o$5o$5o$5o!"
TURNS = "identity flip rot180 transpose flip_x flip_y rot90 rot270 swap_xy swap_xy_flip rcw rccw"
CODES = ["xs4_33", "xs7_2596", "xp2_7", "xp15_4r4z4r4", "xq4_153", "xq4_6frc"]
GUN = Path(__file__).parents[2] / "patterns" / "gosper-gun.rle"


@pytest.fixture(scope="module")
def sessions():
    return [library.load_rules(*RULES) for library in (lifelib, quadlife)]


def plain(result):
    """A result with its patterns and arrays turned into things that compare."""
    if hasattr(result, "coords"):
        return result.getrule(), sorted(map(tuple, result.coords().tolist()))
    if isinstance(result, np.ndarray):
        return result.dtype.name, result.tolist()
    if isinstance(result, list | tuple):
        return type(result).__name__, [plain(item) for item in result]
    return result


class Script:
    """What a script has to work with."""

    def __init__(self, session, seed, folder):
        self.lt, self.random, self.folder = session.lifetree(), random.Random(seed), folder
        self.rule = RULES[seed % 4 == 3]

    def text(self, rle):
        return self.lt.pattern(rle, "b3s23")

    def offset(self, reach=20):
        return self.random.randint(-reach, reach), self.random.randint(-reach, reach)

    def soup(self, rule=None):
        seed = f"k_test{self.random.randrange(10**6)}"
        return self.lt.hashsoup(rule or self.rule, "C1", seed)(*self.offset())

    def ash(self):
        return self.soup("b3s23")[300]

    def periodic(self):
        p = self.text(self.random.choice(CODES))[self.random.randrange(15)]
        return p(self.random.choice(TURNS.split()), *self.offset())


def engine(s):
    yield s.lt.pattern(GLIDER, s.rule), s.text(""), s.text(".A$2.A$3A!")
    yield s.lt.pattern("#CXRLE Pos=5,-6\nx = 3, y = 3, rule = B3/S2-i34q\nbo$2bo$3o!")
    yield [s.text(code) for code in CODES], s.lt.load(str(GUN))
    for symmetry in ["C1", "8x32", "C2_2", "C4_4", "D2_x", "D2_+2", "D4_x1", "D8_1"]:
        yield s.lt.hashsoup(s.rule, symmetry, f"k_{s.offset()[0]}")
    for code in ["xp3_7", "xp4_7", "xs5_33", "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"]:
        with pytest.raises(ValueError):
            s.text(code)


def time(s):
    soup, ship, n = s.soup(), s.periodic(), s.random.randrange(500)
    yield soup[0], soup[n], soup.advance(n), soup.advance(3, 5), soup[np.int64(7)]
    yield ship[-n], ship.advance(-3, 4), ship[10**30].bounding_box


def reading(s):
    p, (x, y) = s.soup(), s.offset(10)
    yield [p[x + k, y] for k in range(20)]
    yield p[x : x + 9, y : y + 14], p[x:, :y], p[:, y:], p[:, :], p[x:x, :]
    yield p[np.array([s.offset() for _ in range(200)])]
    yield (
        p.firstcell,
        s.text("").firstcell,
        p.onecell().population,
        set(plain(p.onecell())[1]) <= set(plain(p)[1]),
    )
    yield p.coords().dtype.name, p.coords().shape, s.text("").coords().shape


def assigning(s):
    p, (x, y) = s.soup(), s.offset(10)
    alias, kept, other = p, copy.copy(p), s.soup()
    np.random.seed(x + 10)
    for item in [1, 0, other, 0.4, {0: 3, 1: 1}, np.random.randint(2, size=(6, 11))]:
        x, y = s.offset(10)
        p[x : x + 11, y : y + 6] = item
        yield alias, kept
    for _ in range(10):
        p[s.offset(10)] = s.random.randrange(2)
    places = np.array(sorted({s.offset() for _ in range(200)}))
    p[places] = np.random.randint(2, size=len(places))
    yield p
    p[: 10**20, 3:] = 0
    p[10**20 : 10**21, -(10**22) : 5] = 1
    yield p.population, p.bounding_box


def place(s):
    p, (x, y) = s.soup(), s.offset()
    yield p(), p(x, y), p.shift(x, y), p.shift(x, y, 7), p.centre(), s.text("").centre()
    yield [(p(name), p.transform(name), p(name, x, y)) for name in TURNS.split()]
    yield p.bounding_box, p.getrect(), s.text("").getrect(), p(x * 10**25, y).getrect()
    with pytest.raises(ValueError):
        p("sideways")
    with pytest.raises(TypeError):
        p(0.5, 1)


def sets(s):
    a, b = s.soup(), s.soup()
    yield a + b, a | b, a - b, a & b, a ^ b, a.disjunct(b), a.disjunct(b, exclusive=True)
    small = s.periodic()(*s.offset(60))
    yield s.periodic() * small, s.text("") * small, s.text(GLIDER) ** 2
    for name in ["add", "or", "sub", "and", "xor", "mul"]:
        left = s.periodic().centre()
        yield getattr(left, f"__i{name}__")(s.periodic().centre()) is left, left
    for x, y in [(a, b), (a, a()), (a & b, a), (a | b, a)]:
        yield x == y, x != y, x < y, x <= y, x > y, x >= y
    yield [(p.empty(), p.nonempty(), bool(p), p.population) for p in (a, a - a)]


def matching(s):
    p, block, halo = s.ash(), s.text(BLOCK), "3o$3o$3o!"
    yield p.match(block), p.match("3o!"), p.match(block, "3b2o$3b2o!"), p.match(block, halo=halo)
    yield p.match(block, halo=s.text(SQUARE)(-2, -1))
    yield p.replace(block, "bo$obo$bo!", halo=halo), p.replace("3o!", "o!", dead="$3o!")
    yield p.replace("3o!", BLOCK, halo=halo, orientations="rotate4reflect")
    yield p.replace("2o$obo$bo!", "", halo=halo, orientations=["rot90", "flip_x"])
    yield p.replace(GLIDER, "", halo=halo, n_phases=4, stepsize=3, orientations="rotate4reflect")
    other = s.soup("b3s23")[3]
    yield p.convolve(other), p.convolve(other, exclusive=True)


def connected(s):
    p = s.ash()
    for halo in ["ooo$ooo$ooo!", SQUARE, "bo$3o$bo!"]:
        yield sorted(plain(part) for part in p.components(halo=halo))
        yield p.component_containing(tuple(p.firstcell), halo=halo)
    yield p.component_containing(p[:, :5]), p.component_containing((999, 999))
    yield p.component_containing() in p.components()


def streams(s):
    ship = s.text(s.random.choice([GLIDER, "xq4_6frc"]))(s.random.choice(TURNS.split()))
    gaps = [0, *(s.random.randrange(40, 200) for _ in range(8)), 0]
    (s.folder / "gaps.txt").write_text(", ".join(map(str, gaps)) + "\n")
    yield ship.stream(gaps), ship.stream(str(gaps)), ship.stream(str(s.folder / "gaps.txt"))
    yield ship.destream(s.text(""))
    yield ship.destream(ship.stream(gaps)[s.random.randrange(9)])


def identity(s):
    p, soup = s.periodic(), s.soup()
    yield p.period, p.displacement, p.apgcode, p.wechsler, soup.wechsler, soup.getrule()
    wide = p + p(300, 200)
    yield wide.apgcode, wide.period, s.text("").apgcode, s.text("").wechsler
    for pattern in [p, s.text("2o$o!"), s.text("o!"), s.text("b2o$2o$bo!")]:
        yield pattern.oscar(verbose=False, return_apgcode=True, allow_guns=False)
        yield pattern.oscar(10, eventual_oscillator=False, verbose=False, allow_guns=False)
    with pytest.raises(KeyError):
        _ = s.text("2o$o!").period
    yield s.lt.load(str(GUN)).period
    forms = [soup, soup(5, 7), soup("rot90"), soup("flip_x", 1, 1), soup[1]]
    for name in ["digest", "octodigest"]:
        values = [getattr(form, name)() for form in forms]
        yield [values.index(value) for value in values], all(0 <= it < 2**64 for it in values)


def files(s):
    p = s.soup()[20]
    yield s.lt.pattern(p.rle_string()), p.rle_string() == p(3, 4).rle_string()
    for name in ["a.rle", "a.mc", "a.rle.gz", "a.mc.gz"]:
        p.save(str(s.folder / name))
        yield s.lt.load(str(s.folder / name))
    p.write_rle(str(s.folder / "a.txt"), header="#N Soup\n", comments="One\nTwo")
    lines = (s.folder / "a.txt").read_text().splitlines()
    yield s.lt.load(str(s.folder / "a.txt")), lines[0], "#C Two" in lines
    with pytest.raises(OSError):
        s.lt.load(str(s.folder / "missing.rle"))


SCRIPTS = [engine, time, reading, assigning, place, sets, matching, connected, streams, identity]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("script", [*SCRIPTS, files])
def test_a_script_gives_the_same_results(sessions, script, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    theirs, ours = ([plain(it) for it in script(Script(one, seed, tmp_path))] for one in sessions)
    assert theirs
    for step, (expected, found) in enumerate(zip(theirs, ours, strict=True)):
        assert found == expected, f"step {step}"


@pytest.mark.parametrize("name", ["a.rle", "a.mc"])
def test_each_reads_the_files_of_the_other(sessions, name, tmp_path):
    trees, path = [session.lifetree() for session in sessions], str(tmp_path / name)
    for writer in trees:
        soup = writer.hashsoup("b3s23", "C1", "k_test0")(-70, 9)[50]
        soup.save(path)
        assert plain(trees[0].load(path)) == plain(trees[1].load(path))
        assert plain(trees[0].pattern(soup.rle_string())) == plain(
            trees[1].pattern(soup.rle_string())
        )


@pytest.mark.parametrize("rule", ["g4b2s345", "b3s23History", "LifeHistory", "r2b7t9s7t9"])
def test_a_multistate_rule_is_refused_as_such(rule):
    with pytest.raises(quadlife.Error, match="multistate"):
        quadlife.load_rules(rule)


def test_what_is_missing_says_so():
    lt = quadlife.load_rules("b3s23").lifetree()
    p = lt.pattern(GLIDER)
    for call, cause in [
        (p.download_synthesis, "network"),
        (lambda: lt.download_samples("xs4_33", "b3s23"), "network"),
        (lambda: lt.pattern("x = 3, y = 1, rule = LifeHistory\nABC!"), "multistate"),
        (p.layers, "states 0 and 1"),
        (lambda: p << 1, "states 0 and 1"),
        (lambda: p.stream([0, -40, 0]), "negative"),
        (lambda: lt.load(GUN).apgcode, "gun"),
    ]:
        with pytest.raises(quadlife.UnsupportedError, match=cause):
            call()
    assert p == lt.pattern(GLIDER)
