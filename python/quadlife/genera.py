"""lifelib's spellings of rules, and its names for their families."""

import re

from ._arguments import NO_COMPILER, unsupported
from ._engines import DEFAULT
from .errors import InputError, UnsupportedError

_NAMES = {"life": "b3s23", "highlife": "b36s23", "drylife": "b37s23", "pedestrianlife": "b38s23"}

# Larger than Life, BSFKL, deficient and extended Generations rules, and other neighbourhoods.
_NOT_RUN = re.compile(r"(g\d+)?r\d+b.*|b\d*s\d*f\d*k\d*l\d*|b.*s.*(d[p\d-]*|fc|fe|n2)")


def sanirule(rulestring: str, drop_history: bool = False) -> str:
    """A rule as lifelib spells it, such as `b3s23` for `23/3`. A rule file is left as it is."""
    if (
        ("." in rulestring and "," not in rulestring)
        or ":" in rulestring
        or rulestring[:3] == "MAP"
    ):
        return rulestring
    text = rulestring.lower()
    if (base := text.removesuffix("history")) and base != text:
        return sanirule(base) + ("" if drop_history else "History")
    if "," in text:
        try:
            return str(DEFAULT.rule(rulestring))
        except InputError as error:
            raise UnsupportedError(f"quadlife does not run this family of rules: {error}") from None
    if not 1 <= text.count("/") <= 2:
        return _NAMES.get(text, text.replace("/", ""))
    # A part with no letter takes the first of these that is still free.
    free, parts = ["s", "b", "g"], {}
    for part in text.split("/"):
        letter = part[0] if part and part[0] in free else free[0]
        parts[letter] = part.removeprefix(letter)
        free.remove(letter)
    states = parts.get("g", "").removeprefix("c")
    prefix = f"g{states}" if states not in ("", "0", "1", "2") else ""
    return f"{prefix}b{parts.get('b', '')}s{parts.get('s', '')}"


def _count_states(rulestring: str) -> int:
    if _NOT_RUN.fullmatch(rulestring):
        raise UnsupportedError(f"quadlife does not run the family of rules that {rulestring} is in")
    return DEFAULT.rule(rulestring).states()


def obtain_genus(rulestring: str) -> str:
    """The family of a rule that is spelt as `sanirule` spells it."""
    _count_states(rulestring)
    parts = re.fullmatch(r"(g\d+)?b([\w-]*?)s([\w-]*)", rulestring)
    if not parts:
        return "eightbit"
    is_counted, has_b0 = re.fullmatch(r"\d*", parts[2] + parts[3]), "0" in parts[2]
    if is_counted and not parts[1]:
        return "b3s23life" if rulestring == "b3s23" else "lifelike"
    if is_counted and not has_b0:
        return "generations"
    return ("isogeny" if parts[1] else "isotropic") + ("_other" if has_b0 else "")


def rule_property(rulestring: str, attribute: str) -> int:
    """The `bitplanes` that a rule's cells take, or its `number_of_states`."""
    states = _count_states(rulestring)
    if attribute == "number_of_states":
        return states
    if attribute != "bitplanes":
        raise UnsupportedError(f"lifelib's {attribute} is not supported: {NO_COMPILER}")
    largest = 4 * states - 10 if re.match(r"g\d+b", rulestring) else states - 1
    return largest.bit_length()


create_rule = unsupported("create_rule", NO_COMPILER)
genus_to_module = unsupported("genus_to_module", NO_COMPILER)
rule2files = unsupported("rule2files", NO_COMPILER)
decode_ltl = unsupported("decode_ltl", "quadlife does not run that family of rules")
get_ltl_dict = unsupported("get_ltl_dict", "quadlife does not run that family of rules")
