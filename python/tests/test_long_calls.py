"""Long calls beside signals, threads and forks. None of the endless ones could ever finish."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import quadlife as ql

FOREVER = 10**15


def chaos(engine):
    """It grows at random for ever."""
    return engine.hashsoup("B34/S34", "C1", "k_test0")


def growing_board():
    board = ql.GameOfLife(10**9)
    for column, row in ql.load("max").coords():
        board[10**8 + row, 10**8 + column] = True
    return board


def solid(engine, side):
    square = engine.pattern()
    square[0:side, 0:side] = 1
    return square


ENDLESS = {
    "advance": lambda engine: chaos(engine)[FOREVER],
    "envelope": lambda engine: chaos(engine).envelope(FOREVER),
    "until": lambda engine: chaos(engine).until("population<1", FOREVER),
    "populations": lambda engine: chaos(engine).populations(10**6),
    "analyze": lambda engine: chaos(engine).analyze(FOREVER),
    "chart": lambda engine: chaos(engine).chart(FOREVER),
    "animation": lambda engine: chaos(engine).animation(100, FOREVER),
    "component": lambda engine: solid(engine, FOREVER).component_containing(),
    "text": lambda engine: ql.load("gosper-gun")[10**9].rle_string(),
    "search": lambda engine: ql.search(FOREVER),
    "board": lambda engine: growing_board().advance(FOREVER),
}


@pytest.fixture
def press_ctrl_c():
    # A shell's background job starts with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    yield timer.start
    timer.cancel()
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_stops_a_call_and_leaves_the_engine_usable(name, press_ctrl_c):
    # The timer is a Python thread, so it fires only if the call has released the GIL.
    engine = ql.Engine(memory=2000)
    with pytest.raises(KeyboardInterrupt):
        press_ctrl_c()
        ENDLESS[name](engine)
    assert chaos(engine)[200] == chaos(ql.Engine())[200]


def test_ctrl_c_during_a_save_keeps_the_old_file(tmp_path, press_ctrl_c):
    (tmp_path / "a.rle").write_text("o!")
    with pytest.raises(KeyboardInterrupt):
        press_ctrl_c()
        ql.load("gosper-gun")[2 * 10**10].save(tmp_path / "a.rle")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["o!"]


def test_an_interrupted_census_goes_on_to_the_same_result(press_ctrl_c):
    census = ql.Census("k_small")
    with pytest.raises(KeyboardInterrupt):
        press_ctrl_c()
        census.search(FOREVER)
    census.search(100)
    assert census == ql.search(census.soups, "k_small")


class Background:
    """Another thread, which is advancing a pattern until the block ends."""

    def __init__(self, pattern):
        self.reached, self.is_over = [], False
        self.started, self.pool, self.pattern = threading.Event(), ThreadPoolExecutor(1), pattern

    def note(self, done, _total):
        self.reached.append(done)
        self.started.set()
        if self.is_over:
            raise StopIteration

    def __enter__(self):
        self.task = self.pool.submit(self.pattern.advance, FOREVER, progress=self.note)
        self.started.wait()
        return self

    def __exit__(self, *_):
        self.is_over = True
        assert isinstance(self.task.exception(), StopIteration)


def test_ctrl_c_stops_only_the_main_thread_even_while_it_waits_its_turn(press_ctrl_c):
    pattern = chaos(ql.Engine(memory=2000))
    with Background(pattern), pytest.raises(KeyboardInterrupt):
        press_ctrl_c()
        pattern.advance(FOREVER)


def test_a_forked_worker_can_use_an_engine_that_was_busy():
    engine = ql.Engine(memory=2000, threads=2)
    soup = engine.pattern(rule="B34/S34")
    soup[0:600, 0:600] = np.random.default_rng(3).integers(2, size=(600, 600))
    expected = soup[64].population

    def work():
        assert soup(1, 1)[64].population == expected

    with Background(soup) as busy:
        for _ in range(10):
            worker = multiprocessing.get_context("fork").Process(target=work, daemon=True)
            worker.start()
            worker.join()
            assert worker.exitcode == 0
    assert busy.reached == sorted(busy.reached)


def test_forks_do_not_set_a_run_back():
    seen = []

    def fork(done, _total):
        seen.append(done)
        if (child := os.fork()) == 0:
            os._exit(0)
        os.waitpid(child, 0)

    # It takes many times as long as the wait between forks, so it ends only if they keep its work.
    counts = chaos(ql.Engine(memory=2000)).populations(6000, progress=fork)
    assert list(counts) == list(chaos(ql.Engine(memory=2000)).populations(6000))
    assert seen == sorted(seen)


def test_threads_share_an_engine():
    acorn = ql.load("acorn")
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda x: acorn(x, 0)[5206].population, range(16))) == {633}


def test_progress_is_counted_from_the_start_of_the_call(capsys):
    seen = []
    ql.search(3000, "k_small", first=10**6, progress=lambda *both: seen.append(both))
    assert seen == sorted(seen)
    assert seen[-1] == (3000, 3000)
    ql.load("glider").advance(10**1000, progress=True)
    assert "100%" in capsys.readouterr().err
