"""The library's engines, of which each rule needs its own."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias
from weakref import WeakValueDictionary

from . import _core
from ._arguments import FilePath, natural, warn
from .errors import InputError
from .records import Code, Object

_MOST_RULES = 8

# Text that cannot be the name of an object or a file.
_TEXT = re.compile(r"[$!=\[\n]|^[\dbo.A-X\s]*$")

Parts: TypeAlias = FilePath | Iterable[Object]
AnyRule: TypeAlias = _core.Rule | FilePath
"""A rule, or its spelling, its name or the path of its file."""


def _row(part: Object) -> str:
    if not isinstance(part, Object):
        raise TypeError(f"a part is one of a pattern's objects, not a {type(part).__name__}")
    rule = part.code.rule if isinstance(part.code, Code) else ""
    return ",".join(map(str, [part.code, *part.placement, f'"{rule}"'])) + "\n"


class Engines:
    """An engine for each rule that has been used lately, all with the same settings."""

    def __init__(
        self,
        memory: int | None,
        threads: int | None,
        like_lifelib: bool,
        rules: Iterable[FilePath] = (),
    ) -> None:
        self.like_lifelib = like_lifelib
        self.limits = memory, threads
        self.options = options(memory, threads, like_lifelib, rules)
        self._empties: dict[_core.Rule, _core.Value] = {}

    def rule(self, rule: AnyRule) -> _core.Rule:
        """Reads a spelling, or finds a rule's file."""
        return rule if isinstance(rule, _core.Rule) else self.options.rule(os.fspath(rule))

    def _chosen(self, rule: AnyRule | None) -> _core.Rule | None:
        return None if rule is None else self.rule(rule)

    def empty(self, rule: AnyRule) -> _core.Value:
        """The pattern with no cells, in the engine for a rule."""
        rule = self.rule(rule)
        return self._empties.get(rule) or self._keep(self.options.empty(rule))

    def parse(self, text: str, rule: AnyRule | None) -> _core.Value:
        """Reads the text of a pattern file."""
        if not isinstance(text, str):
            raise TypeError(f"expected RLE text or an apgcode, not {type(text).__name__}")
        if not text.strip():
            return self.empty(rule or "b3s23")
        return self.adopt(*self.options.parse(text.encode(errors="replace"), self._chosen(rule)))

    def object(self, given: FilePath, rule: AnyRule) -> _core.Value:
        """Reads what the command line takes as an object."""
        if isinstance(given, str) and _TEXT.search(given):
            return self.parse(given, rule)
        return self.load(given, rule)

    def compose(
        self, parts: Parts, include: Iterable[FilePath], rule: AnyRule | None
    ) -> _core.Value:
        """Builds a parts list, from its text, its file or its objects."""
        if not isinstance(parts, str | os.PathLike):
            parts = "object,x,y,orientation,phase,rule\n" + "".join(map(_row, parts))
        if isinstance(parts, str) and "\n" in parts:
            text, folder = parts.encode(errors="replace"), Path()
        else:
            text, folder = Path(parts).read_bytes(), Path(parts).parent
        return self.adopt(*self.options.compose(text, folder, [*include], self._chosen(rule)))

    def load(self, path: FilePath, rule: AnyRule | None, number: int | None = None) -> _core.Value:
        """Reads a file, or just one of its patterns."""
        if number is not None and natural(number, "the pattern's number") == 0:
            raise InputError("the patterns of a file are numbered from 1")
        return self.adopt(*self.options.load(path, self._chosen(rule), number))

    def load_each(self, path: FilePath, rule: AnyRule | None) -> Iterator[_core.Value]:
        """Reads each pattern of a file in turn."""
        patterns = self.options.load_each(path, self._chosen(rule))
        return (self.adopt(*it) for it in iter(patterns.read, None))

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


def options(
    memory: int | None,
    threads: int | None,
    like_lifelib: bool = False,
    rules: Iterable[FilePath] = (),
) -> _core.Options:
    """Settings with a cap in MiB. `None` means most of the memory, or all of the cores."""
    cap = None if memory is None else natural(memory, "the memory cap") << 20
    return _core.Options(
        cap, natural(threads or 0, "the number of threads"), like_lifelib, [*rules]
    )


_IN_USE: WeakValueDictionary[tuple[int | None, int | None, bool], Engines] = WeakValueDictionary()


def shared(memory: int | None, threads: int | None, like_lifelib: bool) -> Engines:
    """The engines that all unpickled patterns with these settings go to."""
    key = memory, threads, like_lifelib
    return _IN_USE.get(key) or _IN_USE.setdefault(key, Engines(*key))


DEFAULT = shared(None, None, like_lifelib=False)
"""For patterns that are made without an engine."""
