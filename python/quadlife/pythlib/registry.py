"""The names that lifelib has for taking edits back from LifeViewer."""

from .._arguments import NO_BROWSER, unsupported

commence_listening = unsupported("commence_listening", NO_BROWSER)
register_pattern_callback = unsupported("register_pattern_callback", NO_BROWSER)
rewrite = unsupported("rewrite", NO_BROWSER)
