import csv
import io
import json
import math
import subprocess
import sys

import pytest

from engine.cli import commands
from engine.scenarios import SCENARIOS
from tests.helpers import ROOT


def rows_of(text):
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:])))


def test_list_names_every_scenario_and_setting(command):
    assert [line.split()[0] for line in command("list")[1].splitlines()] == list(SCENARIOS)
    assert "tie = off  (off, on, undecided)" in command("list", "and")[1]


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_scenario_prints_a_table(name, command):
    quick = ["--set", "first_epochs=1"] * (name == "transfer")
    for epochs in (0, 2):
        code, out, _err = command("run", name, "--epochs", epochs, *quick)
        assert code == 0
        assert "epoch" in out.splitlines()[0]


def test_list_run_and_sweep_load_no_qt():
    script = (
        "import sys, main\n"
        "for words in ('list', 'run and', 'sweep xor --seeds 2'):\n"
        "    sys.argv[1:] = words.split()\n"
        "    assert main.main() == 0\n"
        "assert not any('PySide' in name for name in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run nothing", "no scenario or file “nothing”"),
        ("run lost.epochlab", "Cannot read “lost.epochlab”"),
        ("run and --set speed=1", "no setting “speed”"),
        ("run and --set rate=0", "rate cannot be “0”. Allowed: > 0"),
        ("run and --set rate=fast", "rate: “fast” is not a number"),
        ("run and --set tie=maybe", "off, on, undecided"),
        ("run and --set rate", "KEY=VALUE"),
        ("run and --epochs -1", "--epochs"),
        ("run and --json --csv", "not allowed"),
        ("run and --lang fr", "en and ja"),
        ("run playground --set hidden=[200]", "≤ 128"),
        ("run playground --set hidden=[1,1,1,1,1,1,1,1,1]", "at most 8"),
        ("run playground --set hidden=[4", "not a list"),
        ("run playground --set weights=[1,2]", "wrong shape"),
        ("run xor-backprop --set weights=[[[1]]]", "layers need 1 × 3"),
        ("run playground --set dataset=plane --set loss=cross-entropy", "needs classes"),
        ("sweep and", "--seeds"),
        ("sweep and --seeds 2 --vary tie=on,of", "tie cannot be “of”"),
        ("sweep and --seeds 2 --vary tie=on --vary rate=1,2", "--vary takes one setting"),
        ("run and --columns 1,2", "needs --data"),
        ("picture and -o a.bmp", ".png, .svg, .pdf"),
        ("picture and --view nope -o a.png", "regions"),
        ("picture and --size 5x5 -o a.png", "1280x720"),
    ],
)
def test_bad_input_exits_2_with_one_line(words, cause, command):
    code, out, err = command(*words.split())
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_data_that_does_not_suit(command, csv_file):
    for name, rows, cause in [
        ("and", [[0, 0, 0], [1, 1, 2]], "Row 2 has the target 2"),
        ("and", [[0] * 130], "1 to 128 inputs"),
        ("hill-car", [[0, 0, 0]], "takes no table"),
        ("playground", [[1], [2]], "one column of inputs"),
    ]:
        code, _out, err = command("run", name, "--data", csv_file(rows))
        assert (code, cause in err) == (2, True), err


def test_predictions_and_csv(command, result, csv_file):
    asked = csv_file([[1, 1], [1, 0], ["1/2", "1.1"]])
    assert result("and", "--predict", asked)["predictions"] == [[1], [0], [1]]
    assert "Give inputs only" in command("run", "and", "--predict", csv_file([[1, 1, 1]]))[2]
    last = rows_of(command("run", "and", "--csv")[1])[-1]
    assert last == {"epoch": "6", "bias": "-2", "w1": "2", "w2": "1", "updates": "0", "wrong": "0"}


def test_the_target_is_not_taken_for_an_input_to_predict(command, csv_file):
    data = csv_file([["a", "b", "t"], [0, 0, 0], [1, 1, 1]])
    asked = csv_file([["a", "t"], [1, 1]], "asked.csv")
    assert "no column “b”. Add it" in command("run", "perceptron", "--data", data, "--predict", asked)[2]


def test_a_setting_that_the_users_table_would_override_is_refused(command, csv_file):
    words = ["run", "perceptron", "--data", csv_file([[0, 0], [1, 1]]), "--set", "gate=xor"]
    assert "gate applies to built-in data only" in command(*words)[2]


def test_saving_replaces_an_experiment_and_nothing_else(command, result, csv_file, tmp_path):
    data = csv_file([[0, 0], [1, 1]])
    code, _out, err = command("run", "perceptron", "--data", data, "--save", data)
    assert (code, "not replaced" in err, data.read_text()) == (2, True, "0,0\n1,1\n")
    for name in ("and", "xor"):
        result(name, "--save", tmp_path / "run.json")
    assert result(tmp_path / "run.json")["scenario"] == "xor"


def test_a_class_of_files_gives_a_line_each(command, tmp_path):
    files = [tmp_path / name for name in ("山田.epochlab", "broken.epochlab", "or.epochlab")]
    command("run", "and", "--save", files[0])
    files[1].write_text("{")
    command("run", "perceptron", "--save", files[2])
    code, out, _err = command("run", *files, "--csv")
    assert code == 2
    assert [(row["bias"], "damaged" in row["error"]) for row in rows_of(out)] == [
        ("-2", False),
        ("", True),
        ("0", False),
    ]


def test_marks_name_the_table_and_keep_the_weights_together(command, tmp_path):
    for gate in ("or", "majority"):
        command("run", "and", "--set", f"gate={gate}", "--save", tmp_path / f"{gate}.epochlab")
    out = command("run", tmp_path / "or.epochlab", tmp_path / "majority.epochlab", "--csv")[1]
    assert [row["table"] for row in rows_of(out)] == ["or", "majority"]
    assert "bias,w1,w2,w3" in out


@pytest.mark.parametrize(
    ("name", "cause"),
    [("locked.epochlab", "read-only"), ("lost/a.epochlab", "Cannot write"), (".", "a folder")],
)
def test_a_save_that_cannot_work_is_refused_before_training(name, cause, command, tmp_path, monkeypatch):
    (tmp_path / "locked.epochlab").write_text("old")
    (tmp_path / "locked.epochlab").chmod(0o444)
    monkeypatch.setattr(commands, "_trained", None)
    code, _out, err = command("run", "and", "--save", tmp_path / name)
    assert (code, cause in err) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_file_that_must_replay_holds_up_no_other_and_can_be_stopped(command, tmp_path, monkeypatch):
    old, usual = json.loads((ROOT / "tests/data/format-1/xor.epochlab").read_bytes()), commands._trained
    (tmp_path / "long.epochlab").write_text(json.dumps(old | {"position": {"epoch": 10**9}}))

    def until_interrupted(saved, position, seconds):
        if seconds == math.inf:
            raise KeyboardInterrupt
        return usual(saved, position, seconds)

    monkeypatch.setattr(commands, "_trained", until_interrupted)
    code, out, _err = command(
        "run", tmp_path / "long.epochlab", ROOT / "tests/data/format-1/and.epochlab", "--csv"
    )
    assert (code, [(row["scenario"], row["error"]) for row in rows_of(out)]) == (
        130,
        [("", "Cancelled."), ("and", "")],
    )


def test_a_class_of_one_gets_its_line_of_marks(command):
    (row,) = rows_of(command("run", ROOT / "tests/data/format-2/perceptron.epochlab", "--csv")[1])
    assert int(row["practice_cells_right"]) > 0
