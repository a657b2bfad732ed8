"""Files in, within a limit; and out, whole or not at all."""

import errno
import hashlib
import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.core.text import N_, InputError, quoted, tr

Contents = bytes | Iterable[bytes]
_CAUSES: dict[int | None, str] = {  # the system's own words are English
    errno.ENOENT: N_("No such file or directory"),
    errno.EACCES: N_("Permission denied"),
    errno.ENOSPC: N_("No space left on device"),
}


@contextmanager
def _explained(message: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        why = tr(_CAUSES[error.errno]) if error.errno in _CAUSES else error.strerror
        raise InputError(tr(message, name=quoted(path.name), why=why)) from None


def read_bytes(path: Path, most: int) -> bytes:
    with _explained(N_("Cannot read {name}: {why}."), path), path.open("rb") as file:
        size = path.stat().st_size  # of a pipe, 0
        data = b"" if size > most else file.read(-1 if size else most + 1)
    if max(size, len(data)) > most:
        raise InputError(
            tr(
                "{name} is larger than the limit of {most} MB.",
                name=quoted(path.name),
                most=f"{most // 10**6:,}",
            )
        )
    return data


def size_of(path: Path) -> int:
    with _explained(N_("Cannot read {name}: {why}."), path):
        return path.stat().st_size


def fingerprint(path: Path) -> str:
    """Tells whether a file has changed. Empty if there is none."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def check_suffix(path: Path, suffixes: Sequence[str]) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(
            tr("{name} must end in {suffixes}.", name=quoted(path.name), suffixes=", ".join(suffixes))
        )


class Draft:
    """A file written beside its target, which stays as it was until `commit`, even on a full disk."""

    def __init__(self, path: Path, contents: Contents) -> None:
        self._path, self._target = path, path.resolve()
        self._draft = self._target.parent / f".epochlab-{secrets.token_hex(6)}.tmp"
        with self._or_discard():
            self._check_target()
            with self._draft.open("xb") as file:
                file.writelines([contents] if isinstance(contents, bytes) else contents)
                file.flush()
                os.fsync(file.fileno())

    def fingerprint(self) -> str:
        return fingerprint(self._draft)

    def _check_target(self) -> None:
        """Renaming would replace a read-only file, since it asks only the folder."""
        target = self._target
        if target.exists() and not target.is_file():
            raise InputError(tr("{name} is a folder, not a file.", name=quoted(self._path.name)))
        if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & stat.S_IWUSR):
            raise InputError(
                tr("{name} is read-only. Save under another name.", name=quoted(self._path.name))
            )

    @contextmanager
    def _or_discard(self) -> Iterator[None]:
        try:
            with _explained(N_("Cannot write {name}: {why}."), self._path):
                yield
        except BaseException:
            self.discard()
            raise

    def discard(self) -> None:
        with suppress(OSError):
            self._draft.unlink()

    def commit(self) -> None:
        with self._or_discard():
            self._check_target()
            if self._target.exists():
                shutil.copymode(self._target, self._draft)
            self._draft.replace(self._target)


def _is_device(path: Path) -> bool:
    """A device or a pipe must not be replaced."""
    return os.path.exists(path) and not (path.is_file() or path.is_dir())  # noqa: PTH110 (Path's can raise)


def check_writable(path: Path) -> None:
    """Before the work whose result goes there."""
    if not _is_device(path):
        Draft(path, b"").discard()


def write_whole(path: Path, contents: Contents) -> None:
    if not _is_device(path):
        Draft(path, contents).commit()
        return
    with _explained(N_("Cannot write {name}: {why}."), path), path.open("wb") as file:
        file.writelines([contents] if isinstance(contents, bytes) else contents)
