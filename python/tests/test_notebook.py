"""The example notebook runs, and shows its images."""

import base64
import io
import re
from pathlib import Path

import nbclient
import nbformat
import PIL.Image


def test_the_notebook_shows_a_picture_an_animation_and_a_chart():
    notebook = nbformat.read(Path(__file__).parents[1] / "examples" / "tour.ipynb", as_version=4)
    nbclient.execute(notebook)
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    texts = [data["image/png"] for data in shown if "image/png" in data]
    texts += re.findall(r'gif;base64,([^"]+)', "".join(it.get("text/html", "") for it in shown))
    images = [PIL.Image.open(io.BytesIO(base64.b64decode(text))) for text in texts]
    assert [image.format for image in images] == ["PNG"] * 4 + ["GIF"]
    assert all(len(image.convert("L").getcolors()) > 1 for image in images)
    assert images[-1].n_frames == 30
