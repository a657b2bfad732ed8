"""Remakes docs/images: `uv run python docs/screenshots.py`."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PICTURES = {
    "playground": "playground --preset spirals",
    "and": "and",
    "and-ja": "and --lang ja",
    "descent": "descent --preset race",
    "backprop-step": "backprop-step",
    "gauss-sigmoid": "gauss-sigmoid",
    "compare": "compare",
    "gridworld": "gridworld --preset russell-norvig --epochs 3",
    "hill-car": "hill-car",
}

for name, words in PICTURES.items():
    language = [] if "--lang" in words else ["--lang", "en"]
    output = ROOT / "docs" / "images" / f"{name}.png"
    subprocess.run(
        [sys.executable, ROOT / "main.py", "picture", *words.split(), *language, "-o", output], check=True
    )
