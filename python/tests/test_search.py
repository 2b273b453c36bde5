"""Soup search in one process, over executors, and on a Dask cluster on loopback."""

import os
import pickle
import runpy
import signal
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import quadlife as ql

EXAMPLE = Path(__file__).parents[1] / "examples" / "collisions.py"


@pytest.fixture(scope="module")
def alone():
    return ql.search(6000, "k_small")


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster) as client:
        yield client


def test_a_census_pickles_saves_and_merges(alone, tmp_path):
    alone.save(tmp_path / "haul.txt")
    assert ql.Census.load(tmp_path / "haul.txt") == pickle.loads(pickle.dumps(alone)) == alone
    assert pickle.loads(pickle.dumps(ql.Census())).soups == 0
    parts = ql.search(5000, "k_small", first=1000)
    assert parts != alone
    parts.merge(ql.search(1000, "k_small"))
    assert (parts.tallies, parts.ranges) == (alone.tallies, [range(6000)])
    with pytest.raises(ql.InputError, match="twice"):
        parts.merge(parts)
    with pytest.raises(ql.InputError, match="before"):
        parts.search(10, first=5999)


def test_a_saved_haul_is_searched_on_across_its_gaps(tmp_path):
    ql.search(100, "k_small", first=50).save(tmp_path / "haul.txt")
    census = ql.Census.load(tmp_path / "haul.txt")
    census.search(50)
    assert census.gaps(300) == [range(50), range(200, 300)]
    for gap in census.gaps(300):
        census.search(len(gap), first=gap.start)
    assert census == ql.search(300, "k_small")


def test_a_census_keeps_its_cap(tmp_path):
    varied = {"seed": "a", "rule": "B5678/S012345678"}
    census, path = ql.Census(**varied), tmp_path / "haul.txt"
    with pytest.raises(ql.OutOfMemoryError, match="census"):
        census.search(10**6, memory=4)
    census.save(path)
    with pytest.raises(ql.OutOfMemoryError, match="haul"):
        ql.Census.load(path, memory=3)
    more = ql.search(100, first=10**6, **varied)
    for full in census, ql.Census.load(path, memory=4), pickle.loads(pickle.dumps(census)):
        with pytest.raises(ql.OutOfMemoryError, match="census"):
            full.merge(more)
        with pytest.raises(ql.OutOfMemoryError, match="census"):
            full.search(100)
        assert full == census


def test_a_sample_soup_has_its_object(alone):
    rare = alone.tallies[-1]
    assert rare.apgcode in [it.apgcode for it in alone.soup(rare.soups[0]).analyze().census]


@pytest.mark.parametrize("kind", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_an_executor_gives_the_same_census(alone, kind):
    with kind(2) as executor:
        assert ql.search(6000, "k_small", executor=executor) == alone


def test_dask_gives_the_same_census(alone, client):
    assert ql.search(6000, "k_small", executor=client.get_executor()) == alone
    settings = {"seed": "k_a", "symmetry": "D2_+1", "rule": "B3/S2-i34q"}
    assert ql.search(1200, **settings, executor=client.get_executor()) == ql.search(
        1200, **settings
    )


def test_dask_maps_the_collisions_of_the_example(client):
    tabulate = runpy.run_path(str(EXAMPLE))["tabulate"]
    with ThreadPoolExecutor(1) as executor:
        outcomes = tabulate(executor)
    assert tabulate(client.get_executor()) == outcomes
    assert outcomes["1 block"] and outcomes["nothing"]


def test_dask_gives_the_same_census_when_a_worker_is_killed(alone, client):
    victims, killed_at = list(client.run(os.getpid).values())[:1], []

    def kill(done, _total):
        if victims:
            os.kill(victims.pop(), signal.SIGKILL)
            killed_at.append(done)

    before = set(client.run(os.getpid).values())
    assert ql.search(6000, "k_small", executor=client.get_executor(), progress=kill) == alone
    assert killed_at[0] < 6000
    client.wait_for_workers(2)
    assert set(client.run(os.getpid).values()) != before
