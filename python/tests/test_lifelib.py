"""Each script runs on PyPI's lifelib and on quadlife, with seeded patterns, and must agree."""

import copy
import inspect
import pickle
import random
import sys
from pathlib import Path

import lifelib
import numpy as np
import pytest

import quadlife

RULES = ("b3s23", "b3s2-i34q", "g4b2s345")
GLIDER, BLOCK, SQUARE = "bo$2bo$3o!", "2o$2o!", "5o$5o$5o$5o$5o!"
TURNS = "identity flip rot180 transpose flip_x flip_y rot90 rot270 swap_xy swap_xy_flip rcw rccw"
CODES = ["xs4_33", "xs7_2596", "xp2_7", "xp15_4r4z4r4", "xq4_153", "xq4_6frc"]
GUN = Path(__file__).parents[2] / "patterns" / "gosper-gun.rle"

# lifelib crashes if the collector frees a lifetree before its patterns.
TREES = []


@pytest.fixture(scope="module")
def sessions():
    return [library.load_rules(*RULES) for library in (lifelib, quadlife)]


def places(pattern):
    """The cells without their values, which lifelib sets in every layer after some calls."""
    return sorted(pattern.coords().tolist())


def plain(result):
    """A result with its patterns and arrays turned into things that compare."""
    if hasattr(result, "coords"):
        cells = result.coords()
        values = result[cells].tolist() if len(cells) else []
        return result.getrule(), sorted(zip(map(tuple, cells.tolist()), values, strict=True))
    if isinstance(result, np.ndarray):
        return result.dtype.name, result.round(9).tolist()
    if isinstance(result, list | tuple):
        return type(result).__name__, [plain(item) for item in result]
    return result


class Script:
    """What a script has to work with."""

    def __init__(self, session, seed, folder):
        self.lt, self.random, self.folder = session.lifetree(), random.Random(seed), folder
        self.rule = RULES[seed % 4 == 3]
        TREES.append(self.lt)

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
        places(p.onecell())[0] in places(p),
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
    cells = np.array(sorted({s.offset() for _ in range(200)}))
    p[cells] = np.random.randint(2, size=len(cells))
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
    yield places(p.match(block)), places(p.match("3o!")), places(p.match(block, "3b2o$3b2o!"))
    yield places(p.match(block, halo=halo)), places(p.match(block, halo=s.text(SQUARE)(-2, -1)))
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


def odds_and_ends(s):
    p, ship, session = s.soup(), s.periodic(), s.lt.session
    yield p[range(-3, 9), range(12)], p.owner is s.lt, p.session is session, p[3].owner is s.lt
    yield s.lt.n_layers, session.default_planes, session.rules, session.verify_rule("LifeHistory")
    yield ship.pdetect_or_advance(8), s.text("b2o$2o$bo!").pdetect_or_advance(8), p.phase_wechsler()
    yield s.lt.pattern(p.rle_string("unused.rle"), tempfile="unused"), p @ s.soup()
    yield session.newfloat("a")[0], session.newfloat("a") != session.newfloat("a")
    for name, options in [("a.x", {}), ("b.x", {"file_format": "rle", "compressed": True})]:
        p.save(str(s.folder / name), tempfile="unused", **options)
        yield (
            s.lt.load(str(s.folder / name), tempfile="unused"),
            (s.folder / name).read_bytes()[:1] == b"\x1f",
        )
    s.lt.save_timeline([p, p[4], p[8]], str(s.folder / "t.mc"), exponent=2)
    yield s.lt.load(str(s.folder / "t.mc"))
    for symmetry in ["iC1", "iiD2_+1", "D2_+1_gO1s0", "D2_+1_gO1s1", "D2_+1_gO1s2", "G1", "H2_+1"]:
        yield s.lt.hashsoup("b3s23", symmetry, f"k_{s.offset()[0]}")
    with pytest.raises(ValueError):
        session.verify_rule("b36s23")


def frames(s):
    ship = s.periodic()
    period, moved = ship.period, ship.displacement
    yield list(ship.smooth_step(7, 5)), [np.sort(it, 0) for it in ship.voxels(6, period, moved)]
    camera = ship.centre_and_pixel_size(period, moved, 20, 15)
    yield np.array(camera), ship.animate(3, period, moved, camera, 20, 15)


def layers(s):
    a, b = s.soup("b3s23"), s.soup("b3s23")
    history = s.lt.pattern("", "LifeHistory") + a
    later = history[s.random.randrange(1, 60)]
    yield history, later, later.layers(), later.population, later.getrect(), later.firstcell
    yield (
        later << 1,
        later >> 1,
        (a << 2)[1],
        later + (b << 3),
        later & b,
        later - b,
        later ^ (b << 1),
    )
    marked = later + (b << 3) + (later.layers()[0] << 2)
    yield marked[7], marked("rot90", 3, 4), marked[0:9, :5], marked.centre(), marked.wechsler
    yield marked == later, later <= marked, later >= marked, bool(b << 1), (b << 4).empty()
    yield (
        s.lt.pattern(later.rle_string()),
        s.lt.pattern("x = 6, y = 1, rule = LifeHistory\nABCDEF!"),
    )
    yield s.lt.pattern("AB$CO!", "b3s23History"), [marked[s.offset(9)] for _ in range(9)]
    yield later.convolve(s.text(BLOCK)), later.convolve(marked), marked.match("2B!", "$A!")
    yield (
        marked.replace("2B!", "$D!"),
        a.replace(BLOCK, "C!"),
        "".join((b << 1).rle_string().partition("rule =")[2].split()),
    )
    yield marked.match(s.text(BLOCK)), later.match(s.lt.pattern("2B!", "b3s23History"))
    marked[0:4, 0:3], marked[7, 7], marked[-9:0, :] = 10, 3, later
    marked[np.array([[1, 2], [30, 4]])] = np.array([5, 14])
    yield marked
    for name in ["a.rle", "a.mc"]:
        later.save(str(s.folder / name))
        yield s.lt.load(str(s.folder / name))
    blinker = s.lt.pattern("3o!", "b3s23History")
    yield blinker.oscar(verbose=False, return_apgcode=True), blinker[2].period
    thin = s.lt.session.lifetree(n_layers=2)
    yield (thin.pattern("", "b3s23History") + a)[9].layers()


def generations(s):
    soup = s.soup("g4b2s345")
    later = soup[s.random.randrange(1, 40)]
    yield soup, later, later[3], later.layers(), later.population, later.wechsler
    yield s.lt.pattern(later.rle_string())
    ship = s.lt.pattern("x = 3, y = 2, rule = 345/2/4\nCBA$CBA!")
    yield ship.period, ship.displacement, ship.apgcode, s.lt.pattern(ship.apgcode, "g4b2s345")


SCRIPTS = [engine, time, reading, assigning, place, sets, matching, connected, streams, identity]
SCRIPTS += [odds_and_ends, frames, layers, generations]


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


@pytest.mark.parametrize("name", ["a.rle", "a.mc"])
@pytest.mark.parametrize(
    "text",
    [
        "x = 6, y = 1, rule = LifeHistory\nABCDE!",
        "x = 6, y = 1, rule = LifeHistory\nAB!",
        "x = 3, y = 2, rule = 345/2/4\nCBA$CBA!",
        "x = 3, y = 2, rule = 345/2/4\nCA!",
    ],
)
def test_states_survive_the_files_of_the_other(sessions, name, text, tmp_path):
    trees, path = [session.lifetree() for session in sessions], str(tmp_path / name)
    for writer in trees:
        writer.pattern(text).save(path)
        assert (
            plain(trees[0].load(path)) == plain(trees[1].load(path)) == plain(writer.pattern(text))
        )
        assert quadlife.load(path).to_numpy().tolist() == quadlife.Pattern(text).to_numpy().tolist()


def test_each_reads_the_timelines_of_the_other(sessions, tmp_path):
    trees, path = [session.lifetree() for session in sessions], str(tmp_path / "a.mc")
    for writer in trees:
        soup = writer.hashsoup("b3s23", "C1", "k_test0")
        writer.save_timeline([soup, soup[64]], path, exponent=6)
        assert plain(trees[0].load(path)) == plain(trees[1].load(path)) == plain([soup, soup[64]])


@pytest.mark.parametrize("symmetry", ["C3_1", "C6", "D2_xo", "D6_1", "D6_1o", "D12", "D4_x1"])
def test_hexagonal_soups_are_the_same(sessions, symmetry, monkeypatch):
    # lifelib makes the soup of any symmetry in any rule, once it is past its check.
    monkeypatch.setattr(
        sys.modules["lifelib.pythlib.session"], "validate_symmetry", lambda *_: True
    )
    TREES.append(sessions[0].lifetree())
    theirs = TREES[-1].hashsoup("b3s23", symmetry, "k_test0")
    ours = sessions[1].lifetree().hashsoup("b2s34h", symmetry, "k_test0")
    assert plain(ours)[1] == plain(theirs)[1]


@pytest.mark.parametrize(
    "rule",
    [
        "Life",
        "B36/S23",
        "23/3",
        "S23/B3",
        "LifeHistory",
        "B3/S2-i34qHistory",
        "345/2/4",
        "/2/3",
        "B2/S34H",
        "g9b2-as1",
        "B03/S2",
    ],
)
def test_rules_are_spelt_and_classed_alike(rule):
    def facts(library):
        base, soups = library.genera.sanirule(rule, True), library.pythlib.samples
        yield library.sanirule(rule), base, library.genera.obtain_genus(base)
        yield library.genera.rule_property(base, "bitplanes"), soups.get_symmetries(base)
        yield [soups.validate_symmetry(base, it, False) for it in ["iC1", "C6", "a_stdin", "C 1"]]

    assert list(facts(quadlife)) == list(facts(lifelib))


def test_every_public_name_is_there(sessions):
    def things(library, session):
        lt, inner = session.lifetree(), library.pythlib
        TREES.append(lt)
        return library, session, lt, lt.pattern(GLIDER, "b3s23"), library.genera, inner

    # These are the C++ library's handles, and parts of the generator of its code.
    internal = {"lifelib", "ptr", "lifetree_ptrs", "pattern_ptrs", "genus_list"}
    for theirs, ours in zip(*map(things, (lifelib, quadlife), sessions), strict=True):
        names = {name for name in dir(theirs) if name[0] != "_"} - internal
        if theirs is lifelib.genera or theirs is lifelib.pythlib:
            names = {it for it in names if inspect.isfunction(getattr(theirs, it))} - {
                "import_module"
            }
        assert names <= set(dir(ours))


def test_digests_tell_layers_apart(sessions):
    for session in sessions:
        TREES.append(session.lifetree())
        for rule in ("345/2/4", "LifeHistory"):
            a, b, c = (
                TREES[-1].pattern(f"x = 3, y = 1, rule = {rule}\n{cells}")
                for cells in ("ABC!", "CBA!", "BAC!")
            )
            assert a.digest() == a(7, -40).digest() != b.digest()
            assert a.octodigest() == b.octodigest() != c.octodigest()


def test_layers_are_pickled():
    lt = quadlife.load_rules("b3s23").lifetree(n_layers=3)
    later = lt.pattern(GLIDER, "LifeHistory")[9]
    again = pickle.loads(pickle.dumps(later))
    assert (plain(again[5]), again.owner.n_layers) == (plain(later[5]), 3)
    assert plain(lt.unify(*later.layers()))[1] == plain(later)[1]


def test_what_is_missing_says_so():
    lt = quadlife.load_rules("b3s23").lifetree()
    p = lt.pattern(GLIDER)
    for call, cause in [
        (p.download_synthesis, "network"),
        (lambda: lt.download_samples("xs4_33", "b3s23"), "network"),
        (p.viewer, "browser"),
        (quadlife.reset_tree, "compiler"),
        (lambda: quadlife.load_rules("r2b7t9s7t9"), "family"),
        (lambda: quadlife.load_rules("R5,C0,M1,S34..58,B34..45,NM"), "family"),
        (lambda: quadlife.load_rules("b3s23d"), "family"),
        (lambda: lt.load(GUN).apgcode, "gun"),
    ]:
        with pytest.raises(quadlife.UnsupportedError, match=cause):
            call()
    assert p == lt.pattern(GLIDER)
