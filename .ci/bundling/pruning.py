"""What a bundle leaves out of Python and of the wheels."""

import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

STANDARD_LIBRARY = """
    test idlelib tkinter turtledemo turtle.py lib2to3 ensurepip venv pydoc_data sqlite3 curses dbm
    site-packages config-* __pycache__
"""
EXTENSIONS = re.compile(
    r"_?(ssl|hashlib|sqlite3|tkinter|curses|readline|dbm|crypt|nis|msi|uuid|test|xx)|.*_test"
)
IN_WHEELS = """
    bin **/tests **/__pycache__ **/*.pyi **/*.pxd **/*.pyx **/*.lib **/*.a **/*.h
    numba/cuda pyqtgraph/examples pyqtgraph/opengl
    PIL/_avif* PIL/_webp* PIL/_imagingft* PIL/_imagingtk*
    scipy/stats scipy/signal scipy/io scipy/ndimage scipy/integrate scipy/interpolate scipy/fftpack scipy/odr
    scipy/datasets scipy/differentiate
"""
QT_MODULES = (
    "Core",
    "Gui",
    "Widgets",
    "Svg",
    "OpenGL",
    "OpenGLWidgets",
    "Test",
)  # the last three for pyqtgraph
QT_PLUGINS = re.compile(
    r"(lib)?(q(windows|xcb|wayland|offscreen|svg|svgicon|xdgdesktopportal)"
    r"|(compose|ibus)platforminputcontextplugin|xdg-shell|bradient)\.(dll|so)"
)


def remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def remove_matching(folder: Path, patterns: str) -> None:
    for pattern in patterns.split():
        remove(folder.glob(pattern))


def linked(binaries: Iterable[Path], among: Iterable[Path]) -> set[Path]:
    """The libraries that they load, directly or not."""
    libraries, found, waiting = {path.name.lower(): path for path in among}, set(), list(binaries)
    while waiting:
        headers = subprocess.check_output(["objdump", "-p", *waiting], text=True, errors="replace")
        names = {name.lower() for name in re.findall(r"(?:NEEDED|DLL Name:)\s+(\S+)", headers)}
        waiting = [libraries[name] for name in names & libraries.keys() if libraries[name] not in found]
        found.update(waiting)
    return found


def binaries_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if re.search(r"\.(pyd|dll|so[.\d]*)$", path.name)]


def _qt(folder: Path) -> None:
    binaries = binaries_in(folder)
    modules = {f"Qt{name}" for name in QT_MODULES}
    used = {
        path for path in binaries if path.name.split(".")[0] in modules or QT_PLUGINS.fullmatch(path.name)
    }
    used |= linked(used, binaries) | {*folder.glob("*.py"), *folder.glob("support/*.py")}
    used |= set(folder.rglob("qtbase_ja.qm"))
    remove(path for path in folder.rglob("*") if path.is_file() and path not in used)


def wheels(site: Path) -> None:
    remove_matching(site, IN_WHEELS)
    _qt(site / "PySide6")
    remove(
        path
        for path in site.glob("babel/locale-data/*.dat")
        if not re.match(r"(root|ja|en)(_JP|_US.*)?$", path.stem)
    )
    remove(path for path in site.glob("qtawesome/fonts/*") if "materialdesignicons6" not in path.name)
    if bundled := list(site.glob("pillow.libs/*")):
        remove(set(bundled) - linked(binaries_in(site / "PIL"), bundled))
