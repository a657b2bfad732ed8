"""The licences of everything in a bundle."""

import json
import re
import shutil
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

COMMON = Path("/usr/share/common-licenses")
NOT_IN_THEIR_WHEELS = {"qt": ("LGPL-3", "GPL-3"), "icons": ("Apache-2.0",)}
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
Notice = tuple[str, str, list[Path]]  # a name, its version and licence, and the texts


def _of_python(conda: Path, python: Path) -> Iterator[Notice]:
    shipped = {path.name for path in python.rglob("*") if "site-packages" not in path.parts}
    for record in sorted((conda / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        binaries = {Path(name).name for name in package["files"] if re.search(r"\.(dll|so)\b", name)}
        if binaries & shipped:
            texts = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
            yield (
                package["name"],
                f"{package['version']}, {package['license']}",
                list(filter(Path.is_file, texts)),
            )


def _of_wheels(site: Path) -> Iterator[Notice]:
    for wheel in sorted(distributions(path=[str(site)]), key=lambda each: each.name.lower()):
        texts = [site / file for file in wheel.files if ".dist-info" in file.parts[0]]
        licence = wheel.metadata.get("License-Expression") or wheel.metadata.get("License", "")
        about = wheel.version if "\n" in licence or not licence else f"{wheel.version}, {licence}"
        yield wheel.name, about, [path for path in texts if LICENCE_FILE.search(str(path.relative_to(site)))]


def write(folder: Path, conda: Path, python: Path, site: Path) -> None:
    notices = [*_of_python(conda, python), *_of_wheels(site)]
    texts = {name: [COMMON / each for each in names] for name, names in NOT_IN_THEIR_WHEELS.items()}
    for name, paths in (texts | {name: paths for name, _, paths in notices}).items():
        (folder / name).mkdir(parents=True)
        for number, path in enumerate(paths):
            taken = (folder / name / path.name).exists()
            shutil.copyfile(path, folder / name / (f"{number}-{path.name}" if taken else path.name))
    listing = "".join(f"{name} {about}\n" for name, about, _ in notices)
    (folder / "README.txt").write_text(Path(__file__).with_suffix(".txt").read_text() + listing)
