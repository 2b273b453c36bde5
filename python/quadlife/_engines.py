"""The library's engines, of which each rule needs its own."""

from collections.abc import Iterator
from functools import lru_cache
from weakref import WeakValueDictionary

from . import _core
from ._arguments import FilePath, natural, warn
from .errors import InputError

_MOST_RULES = 8


class Engines:
    """An engine for each rule that has been used lately, all with the same settings."""

    def __init__(self, memory: int | None, threads: int | None, like_lifelib: bool) -> None:
        self.like_lifelib = like_lifelib
        self.limits = memory, threads
        self.options = options(memory, threads, like_lifelib)
        self._empties: dict[str, _core.Value] = {}

    def empty(self, rule: str) -> _core.Value:
        """The pattern with no cells, in the engine for a rule."""
        name = rule_name(rule)
        return self._empties.get(name) or self._keep(self.options.empty(rule))

    def parse(self, text: str, rule: str | None) -> _core.Value:
        """Reads the text of a pattern file."""
        if not isinstance(text, str):
            raise TypeError(f"expected RLE text or an apgcode, not {type(text).__name__}")
        if not text.strip():
            return self.empty(rule or "b3s23")
        return self.adopt(*self.options.parse(text.encode(errors="replace"), rule))

    def load(self, path: FilePath, rule: str | None, number: int | None = None) -> _core.Value:
        """Reads a file, or just one of its patterns."""
        if number is not None and natural(number, "the pattern's number") == 0:
            raise InputError("the patterns of a file are numbered from 1")
        return self.adopt(*self.options.load(path, rule, number))

    def load_each(self, path: FilePath, rule: str | None) -> Iterator[_core.Value]:
        """Reads each pattern of a file in turn."""
        return (self.adopt(*it) for it in iter(self.options.load_each(path, rule).read, None))

    def adopt(self, value: _core.Value, warnings: list[str]) -> _core.Value:
        """Takes a pattern that has just been read into a new engine."""
        warn(warnings)
        if empty := self._empties.get(value.rule()):
            return empty.adopt(value)
        self._keep(value.empty())
        return value

    def _keep(self, empty: _core.Value) -> _core.Value:
        # An engine that is dropped from here lasts as long as its patterns do.
        for rule in list(self._empties)[: 1 - _MOST_RULES]:
            self._empties.pop(rule, None)
        self._empties[empty.rule()] = empty
        return empty


def options(memory: int | None, threads: int | None, like_lifelib: bool = False) -> _core.Options:
    """Settings with a cap in MiB. `None` means most of the memory, or all of the cores."""
    cap = None if memory is None else natural(memory, "the memory cap") << 20
    return _core.Options(cap, natural(threads or 0, "the number of threads"), like_lifelib)


rule_name = lru_cache(maxsize=256)(_core.rule_name)

_IN_USE: WeakValueDictionary[tuple[int | None, int | None, bool], Engines] = WeakValueDictionary()


def shared(memory: int | None, threads: int | None, like_lifelib: bool) -> Engines:
    """The engines that all unpickled patterns with these settings go to."""
    key = memory, threads, like_lifelib
    return _IN_USE.get(key) or _IN_USE.setdefault(key, Engines(*key))


DEFAULT = shared(None, None, like_lifelib=False)
"""For patterns that are made without an engine."""
