"""A real CPython, the wheels, EpochLab and a launcher, in one folder that can be moved. Run by .ci/bundle."""

import io
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import notices
import pruning

from engine.kernels import store

HERE, CHECKOUT = Path(__file__).parent.resolve(), Path(__file__).resolve().parents[2]
PROGRAM = ("main.py", "engine", "gui", "assets")
MANUAL = ("README.md", "README.ja.md", "CHANGELOG.md", "docs")
VERSION, *SYSTEMS = sys.argv[1:]


@dataclass(frozen=True)
class System:
    conda: str
    wheels: str
    executables: dict[str, str]  # in conda's folder, and in the bundle's
    library: str  # the standard one
    extensions: str
    shared: tuple[str, ...]  # where conda has shared libraries; the bundle has them all in the first
    runner: tuple[Path, ...] = ()
    most_megabytes: int = 200


TARGETS = {
    "windows": System(
        "win-64",
        "x86_64-pc-windows-msvc",
        {name: name for name in ("python.exe", "pythonw.exe", "python3.dll")},
        "Lib",
        "DLLs",
        (".", "Library/bin"),
        runner=(CHECKOUT / ".ci/wine",),
        most_megabytes=140,
    ),
    "linux": System(
        "linux-64",
        "x86_64-manylinux_2_34",
        {f"bin/python{VERSION}": "bin/python"},
        f"lib/python{VERSION}",
        f"lib/python{VERSION}/lib-dynload",
        ("lib",),
    ),
}


def run(*words: object, **options: object) -> None:
    subprocess.run(list(map(str, words)), check=True, stdin=subprocess.DEVNULL, **options)


def copy(source: Path, target: Path) -> None:
    """Links become files, since a USB stick cannot hold them."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True)
    else:
        shutil.copy(source, target)


def add_python(system: System, conda: Path, python: Path) -> None:
    run(
        *["micromamba", "create", "--quiet", "--yes", "--prefix", conda, "--platform", system.conda],
        *["--override-channels", "--channel", "conda-forge", f"python={VERSION}"],
        stdout=subprocess.DEVNULL,
    )
    for source, target in {
        **system.executables,
        **{each: each for each in (system.library, system.extensions)},
    }.items():
        copy(conda / source, python / target)
    pruning.remove_matching(python / system.library, pruning.STANDARD_LIBRARY)
    pruning.remove(
        path for path in (python / system.extensions).iterdir() if pruning.EXTENSIONS.match(path.name)
    )


def add_wheels(system: System, site: Path) -> None:
    run(
        *[
            os.environ["UV"],
            "pip",
            "install",
            "--quiet",
            "--no-config",
            "--only-binary",
            ":all:",
            "--link-mode",
            "copy",
        ],
        *["--python-platform", system.wheels, "--python-version", VERSION],
        *["--target", site, "--requirement", CHECKOUT / "pyproject.toml"],
    )
    pruning.wheels(site)


def add_shared_libraries(system: System, conda: Path, python: Path) -> None:
    """Those that Python or a wheel loads. The C runtime is the system's own, and so on Linux is C++'s."""
    offered = [
        path
        for folder in system.shared
        for path in (conda / folder).iterdir()
        if path.is_file()
        and not path.name.startswith(("api-ms-", "ucrtbase", "libgcc", "libstdc++", "libgomp"))
    ]
    users = [
        *(python / name for name in system.executables.values()),
        *pruning.binaries_in(python / system.extensions),
    ]
    if system.conda == "win-64":
        users += pruning.binaries_in(python / system.library)
    for path in pruning.linked(users, offered):
        copy(path, python / system.shared[0] / path.name)


def add_kernels(interpreter: list[Path], program: Path, scratch: Path) -> None:
    def compiled(level: str) -> Path:
        settings = {"NUMBA_CPU_NAME": level, "NUMBA_CPU_FEATURES": "", "EPOCHLAB_CACHE": level}
        run(*interpreter, "-I", "-B", program / "main.py", "prepare", env=os.environ | settings, cwd=scratch)
        return scratch / level / store.KEY

    levels = store.processor_levels()  # `prepare` runs what it compiles
    for level in store.LEVELS.keys() - levels:
        print(f"This processor cannot run {level}, so that set of kernels is left out.")
    with ThreadPoolExecutor() as pool:
        for level, folder in zip(levels, list(pool.map(compiled, levels)), strict=True):
            for path in folder.glob("*.nb?"):
                copy(path, program / "compiled" / level / path.name)
            store.seal(program / "compiled" / level)


def write_icon(path: Path) -> None:
    from PIL import Image
    from PySide6.QtCore import QBuffer, QSize
    from PySide6.QtGui import QImageReader

    reader, png = QImageReader(str(CHECKOUT / "assets/icon.svg")), QBuffer()
    reader.setScaledSize(QSize(256, 256))
    reader.read().save(png, "PNG")
    Image.open(io.BytesIO(png.data().data())).save(path)


def add_windows_launchers(bundle: Path, scratch: Path) -> None:
    write_icon(scratch / "icon.ico")
    run("x86_64-w64-mingw32-windres", HERE / "launcher.rc", "resources.o", cwd=scratch)
    for name, kind in (("EpochLab.exe", "-mwindows"), ("epochlab-cli.exe", "-DCONSOLE")):
        words = ["-municode", "-Os", "-s", "-Wall", "-Werror", kind, HERE / "launcher.c", "resources.o"]
        run("x86_64-w64-mingw32-gcc", *words, "-o", bundle / name, cwd=scratch)
    # With this file, Python ignores the registry and any other Python on the machine.
    (bundle / "python" / f"python{VERSION.replace('.', '')}._pth").write_text(
        "Lib\nDLLs\nLib/site-packages\n"
    )


def add_linux_launchers(bundle: Path, _scratch: Path) -> None:
    for name in ("EpochLab", "epochlab-cli"):
        copy(HERE / "launcher.sh", bundle / name)
        (bundle / name).chmod(0o755)


def build(name: str, scratch: Path) -> Path:
    system, bundle, conda = TARGETS[name], scratch / "EpochLab", scratch / "conda"
    python, program = bundle / "python", bundle / "program"
    site = python / system.library / "site-packages"
    add_python(system, conda, python)
    add_wheels(system, site)
    add_shared_libraries(system, conda, python)
    for folder, parts in ((program, PROGRAM), (bundle / "manual", MANUAL)):
        for part in parts:
            copy(CHECKOUT / part, folder / part)
    {"windows": add_windows_launchers, "linux": add_linux_launchers}[name](bundle, scratch)
    notices.write(bundle / "notices", conda, python, site)
    for folder in sorted(filter(Path.is_dir, bundle.rglob("*")), reverse=True):
        if not any(folder.iterdir()):
            folder.rmdir()
    interpreter = [*system.runner, python / next(iter(system.executables.values()))]
    # Unzipping changes the files' dates, by which Python would otherwise judge the bytecode stale.
    run(
        *interpreter,
        "-I",
        "-B",
        "-m",
        "compileall",
        "-qfj0",
        "--invalidation-mode=unchecked-hash",
        ".",
        cwd=bundle,
    )
    add_kernels(interpreter, program, scratch)
    zipped = Path(
        shutil.make_archive(str(CHECKOUT / "dist" / f"EpochLab-{name}"), "zip", scratch, bundle.name)
    )
    if zipped.stat().st_size > system.most_megabytes * 10**6:
        sys.exit(f"{zipped.name} is larger than {system.most_megabytes} MB.")
    return zipped


for name in SYSTEMS:
    with TemporaryDirectory(dir="/tmp") as scratch:  # where Wine can see it
        zipped = build(name, Path(scratch))
    print(f"dist/{zipped.name}: {zipped.stat().st_size / 10**6:.0f} MB")
