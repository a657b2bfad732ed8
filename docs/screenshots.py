"""Remakes docs/images: `uv run python docs/screenshots.py`."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

ROOT = Path(__file__).parent.parent
IMAGES = ROOT / "docs" / "images"
PICTURES = {
    "and": "and",
    "and-ja": "and --lang ja",
    "descent": "descent --preset race",
    "backprop-step": "backprop-step",
    "gauss-sigmoid": "gauss-sigmoid",
    "compare": "compare",
    "gridworld": "gridworld --preset russell-norvig --epochs 3",
    "hill-car": "hill-car",
}
FILMED_EPOCHS = 0, 10, 25, 40, 55, 70, 85, 100, 120, 140, 170, 200, 250, 320


def picture(words, output):
    language = [] if "--lang" in words else ["--lang", "en"]
    subprocess.run(
        [sys.executable, ROOT / "main.py", "picture", *words.split(), *language, "-o", output], check=True
    )


def still(epoch, folder):
    picture(
        f"playground --preset spirals --epochs {epoch} --size 1280x720", path := Path(folder) / "still.png"
    )
    with Image.open(path) as image:
        return image.convert("RGB").quantize(dither=Image.Dither.NONE)


for name, words in PICTURES.items():
    picture(words, IMAGES / f"{name}.png")
with TemporaryDirectory() as folder:
    first, *rest = (still(epoch, folder) for epoch in FILMED_EPOCHS)
first.save(
    IMAGES / "playground.gif", save_all=True, append_images=rest, duration=[300] * len(rest) + [2500], loop=0
)
