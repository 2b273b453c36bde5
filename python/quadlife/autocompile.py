"""lifelib's way to a session, and the names that drive its compiler."""

from pathlib import Path

from ._arguments import NO_COMPILER, unsupported
from .genera import sanirule
from .pythlib.session import Session

lifelib_dir = str(Path(__file__).parent)


def load_rules(*rules: str, **_compiler_options: object) -> Session:
    """lifelib's way to an engine: `load_rules("b3s23").lifetree()`. Nothing is compiled."""
    return Session(sanirule(rule, drop_history=True) for rule in rules)


add_cygdir = unsupported("add_cygdir", NO_COMPILER)
apilines = unsupported("apilines", NO_COMPILER)
compile_rules = unsupported("compile_rules", NO_COMPILER)
install_cygwin = unsupported("install_cygwin", NO_COMPILER)
reset_tree = unsupported("reset_tree", NO_COMPILER)
run_tests = unsupported("run_tests", NO_COMPILER)
set_rules = unsupported("set_rules", NO_COMPILER)
