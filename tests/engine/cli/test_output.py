import csv
import errno
import io
import json
import sys

import openpyxl
import pytest

from engine.files.writer import sheet_bytes


def cells(file):
    return [[(cell.value, cell.data_type) for cell in row] for row in openpyxl.load_workbook(file).active]


@pytest.mark.parametrize(
    "words", [("run", "and"), ("run", "and", "xor"), ("sweep", "xor-backprop", "--seeds", 2)]
)
def test_a_file_holds_what_would_be_printed(words, command, tmp_path):
    for name in ("成績.csv", "成績.JSON", "成績.xlsx"):
        assert command(*words, "-o", tmp_path / name) == command(*words)
    printed = command(*words, "--csv")[1]
    assert (tmp_path / "成績.csv").read_bytes() == printed.encode()
    assert json.loads((tmp_path / "成績.JSON").read_bytes()) == json.loads(command(*words, "--json")[1])
    head, *rows = csv.reader(io.StringIO(printed.removeprefix("\ufeff")))
    in_book = cells(tmp_path / "成績.xlsx")
    assert ([value for value, _kind in in_book[0]], len(in_book)) == (head, 1 + len(rows))
    numbers = [
        (value, float(text))
        for book_row, row in zip(in_book[1:], rows, strict=True)
        for (value, kind), text in zip(book_row, row, strict=True)
        if kind == "n" and value is not None
    ]
    assert numbers
    assert all(value == pytest.approx(printed, rel=1e-15) for value, printed in numbers)


def test_text_in_a_workbook_stays_as_it_was_typed():
    texts = [
        "1/3",
        "=1+1",
        "{=1+1}",
        "@A1",
        "-x",
        "007",
        "1e5",
        "12345678901234567",
        "http://a.example",
        "山田",
    ]
    (row,) = cells(io.BytesIO(sheet_bytes([[*texts, "−0.25", 3, True, float("inf")]], ".xlsx")))
    assert row == [*((text, "s") for text in texts), (-0.25, "n"), (3, "n"), (True, "b"), ("inf", "s")]


def test_a_result_never_replaces_what_it_was_made_from(command, csv_file, tmp_path):
    table = csv_file([[0, 0], [1, 1]])
    before = table.read_bytes()
    for output, cause in (
        (table, "would replace"),
        (tmp_path / "a.txt", "must end in"),
        (tmp_path / "no/a.csv", "Cannot write"),
    ):
        code, out, err = command("run", "perceptron", "--data", table, "-o", output)
        assert (code, out, cause in err) == (2, "", True)
    assert (table.read_bytes(), list(tmp_path.iterdir())) == (before, [table])


def test_wildcards_are_expanded_where_no_shell_does_it(command, tmp_path):
    (folder := tmp_path / "1組 [提出]").mkdir()
    for name in ("xor", "and"):
        command("run", name, "--save", folder / f"{name}.epochlab")
    for pattern in ("*.epochlab", "???.epochlab"):
        assert [each["scenario"] for each in json.loads(command("run", folder / pattern, "--json")[1])] == [
            "and",
            "xor",
        ]
    code, _out, err = command("run", folder / "*.json")
    assert (code, "No file matches" in err) == (2, True)


@pytest.mark.parametrize("words", [("run", "and"), ("run", "--help")])
@pytest.mark.parametrize(("number", "code"), [(errno.EPIPE, 0), (errno.EINVAL, 0), (errno.ENOSPC, 2)])
def test_a_closed_pipe_is_no_fault_and_a_full_disk_is(words, number, code, command, monkeypatch, tmp_path):
    class Failing(io.FileIO):
        def write(self, _text):
            raise OSError(number, "No space")

    with Failing(tmp_path / "out", "w") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        try:
            found = command(*words)[0]
        except SystemExit as stop:
            found = stop.code
    assert found == code
