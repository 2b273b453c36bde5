"""What a file or a pickle holds is all kept, and so is the memory cap."""

import pickle
import tracemalloc

import numpy as np
import pytest

import quadlife as ql

MARKS = "x = 3, y = 2, rule = LifeHistory\nABC$DE!"


def test_states_are_read_set_and_saved(tmp_path):
    p = ql.Pattern(MARKS)
    assert (p.population, p[1, 0], p.to_numpy().tolist()) == (3, 2, [[1, 2, 3], [4, 5, 0]])
    p[2, 1] = 4
    p[0:2, 0] = 0
    p.save(tmp_path / "a.rle")
    rows = [[0, 0, 3], [4, 5, 4]]
    for copy in [ql.load(tmp_path / "a.rle"), pickle.loads(pickle.dumps(p))]:
        assert copy.to_numpy().tolist() == rows
    assert ql.Pattern.from_numpy(rows, rule="LifeHistory").rle_string() == p.rle_string()
    assert p(2**70, 0)[2**70, 1] == 4


def test_later_patterns_are_read_and_kept(tmp_path):
    path = tmp_path / "a.rle"
    path.write_text("x = 1, y = 1\no!\nx = 2, y = 1\n2o!\nx = 3, y = 1\n3o!\n")
    with pytest.warns(ql.FileWarning, match="first pattern"):
        first = ql.load(path)
    first.save(path)
    assert first.rle_string().count("!") == 1
    assert [p.population for p in ql.load_each(path)] == [1, 2, 3]
    assert ql.load(path, pattern=3).population == 3


def test_a_soup_keeps_the_cap_and_so_does_a_pickle():
    p = ql.Engine(memory=1).pattern("3o!")
    for copy in [p, pickle.loads(pickle.dumps(p))]:
        tracemalloc.start()
        with pytest.raises(ql.OutOfMemoryError):
            copy[0:6000, 0:6000] = 0.5
        assert tracemalloc.get_traced_memory()[1] < 16 << 20
        tracemalloc.stop()
        assert copy == ql.Pattern("3o!")


def test_a_soup_does_not_depend_on_how_it_is_cut_up():
    np.random.seed(1)
    expected = np.random.choice([0, 1], size=(300, 700), p=[0.6, 0.4])
    np.random.seed(1)
    p = ql.Pattern()
    p[0:700, 0:300] = 0.4
    assert (p.to_numpy((0, 0, 700, 300)) == expected).all()


def test_a_pickle_of_the_first_version_opens():
    p = ql.Pattern.__new__(ql.Pattern)
    p.__setstate__((b"[M2] (quadlife)\n#R B36/S23\n#G 5\n***$\n4 0 0 0 1\n", False))
    assert (p.population, p.generation, p.getrule()) == (3, 5, "b36s23")
