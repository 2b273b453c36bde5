"""Catagolue's symmetries, and the soups that they give."""

import re

import numpy as np

from .. import _cells
from .._arguments import NO_NETWORK, unsupported
from .._core import Value
from ..errors import InputError, UnsupportedError

_ANY = "1x256 2x128 4x64 8x32 C1"
_MATEON = "32x32 64x64 128x128 256x256 512x512 1k 2k 4k 8k Glider8_4_5 Glider6_5_6"
_HEXAGONAL = "C2_4 C2_1 C3_1 C6 D2_x D2_xo D4_x4 D4_x1 D6_1 D6_1o D12"
_SQUARE = (
    "C2_4 C2_2 C2_1 C4_4 C4_1 D2_+2 D2_+1 D2_x D4_+4 D4_+2 D4_+1 D4_x4 D4_x1 D8_4 D8_1 "
    "D2_+1_gO1s0 D2_+1_gO1s1 D2_+1_gO1s2"
)
_ON_GPU = "G1 G2_1 G2_2 G2_4 H2_+1 H2_+2 H4_+1 H4_+2 H4_+4"

# Each soup with threefold symmetry is three copies of another.
_THIRDS = {"C3_1": "C1", "C6": "C2_1", "D6_1": "D2_x", "D6_1o": "D2_xo", "D12": "D2_x"}


def get_symmetries(rulestring: str) -> list[str]:
    """The symmetries that Catagolue takes for a rule."""
    names = [*_ANY.split(), *(f"Mateon1_{size}_Test" for size in _MATEON.split())]
    names += (_HEXAGONAL if rulestring.lower().endswith("h") else _SQUARE).split()
    return names + (_ON_GPU.split() if re.fullmatch(r"b\d*s\d*", rulestring) else [])


def validate_symmetry(rulestring: str, symmetry: str, throw_error: bool = True) -> bool:
    """Whether Catagolue takes a symmetry for a rule."""
    names = get_symmetries(rulestring)
    plain = symmetry.lstrip("i") if "D8_1" in names else symmetry
    if re.fullmatch(r"[\w+]{2,50}", symmetry, re.ASCII) and ("stdin" in symmetry or plain in names):
        return True
    if throw_error:
        raise InputError(f"{symmetry} is no symmetry of {rulestring}; use {', '.join(names)}")
    return False


def soup(empty: Value, symmetry: str, seed: str) -> Value:
    """Catagolue's soup, under the rule of `empty`."""
    if symmetry.startswith("Mateon"):
        raise UnsupportedError(f"quadlife does not make the soups of the {symmetry} family")
    if symmetry == "D2_xo":
        return soup(empty, "D2_x", seed).translate(-8, -8).orient("flip-y")
    if symmetry not in _THIRDS:
        on_cpu = re.sub(r"^(i*)G", r"\1C", re.sub(r"^(i*)H", r"\1D", symmetry))
        return empty.soup(seed, on_cpu)
    x, y = _cells.coords(soup(empty, _THIRDS[symmetry], seed).translate(-15, 0)).T
    cells = np.hstack([[x, y], [-y, x - y], [y - x, -x]]).T
    return _cells.assign(empty, np.vstack([cells, -cells]) if symmetry == "D12" else cells, 1)


download_samples = unsupported("download_samples", NO_NETWORK)
download_synthesis = unsupported("download_synthesis", NO_NETWORK)
