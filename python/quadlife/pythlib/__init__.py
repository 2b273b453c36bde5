"""Sessions, lifetrees and their patterns, under the names that lifelib has for them."""

from . import pattern, registry, samples, session
from .session import Session

__all__ = ["Session", "pattern", "registry", "samples", "session"]
