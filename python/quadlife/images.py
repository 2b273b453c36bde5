"""Pictures, animations and charts, once they are drawn."""

from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path

from ._arguments import FilePath
from .errors import InputError


@dataclass(frozen=True)
class Image:
    """An image file in memory. A notebook shows it."""

    format: str
    """`png`, `gif` or `svg`."""
    data: bytes = field(repr=False)

    def save(self, path: FilePath) -> None:
        """Writes the file, whose extension must be that of the format."""
        if Path(path).suffix.lower() != f".{self.format}":
            raise InputError(f"{path}: the name of this image must end in .{self.format}")
        Path(path).write_bytes(self.data)

    def _repr_mimebundle_(self, **_options: object) -> dict[str, str]:
        if self.format == "svg":
            return {"image/svg+xml": self.data.decode()}
        text = b64encode(self.data).decode()
        # Several notebook viewers show a GIF only as part of a page.
        if self.format == "gif":
            return {"text/html": f'<img alt="An animation" src="data:image/gif;base64,{text}">'}
        return {"image/png": text}
