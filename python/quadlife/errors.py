"""What can go wrong. A file that cannot be read or written raises the usual `OSError`."""


class Error(Exception):
    """The base of quadlife's exceptions."""


class InputError(Error, ValueError):
    """A pattern, rule or other argument cannot be used."""


class NotPeriodicError(InputError, KeyError):
    """The pattern has no period. lifelib raises `KeyError` for that."""

    __str__ = Exception.__str__


class UnsupportedError(Error, NotImplementedError):
    """lifelib can do this, and quadlife cannot."""


class LimitError(Error, OverflowError):
    """A number or a pattern is past one of quadlife's limits."""


class OutOfMemoryError(MemoryError, Error):
    """The work does not fit in the memory cap. Every pattern is still valid."""


class FileWarning(UserWarning):
    """A file was read or written, but something in it was lost or unclear."""
