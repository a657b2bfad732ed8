"""Tables as courses hand them out."""

import json

import numpy as np
import openpyxl
import pytest

from engine.core import text
from engine.files import workbook
from engine.files.reading import Reading, read_table

_RANDOM = np.random.default_rng(0)
LEAVES = [
    [
        round(4 + 1.5 * kind + _RANDOM.normal(0, 0.3), 1),
        round(3 - 0.6 * kind + _RANDOM.normal(0, 0.2), 1),
        tree,
    ]
    for kind, tree in enumerate(["oak", "elm", "ash"])
    for _ in range(20)
]
HEAD = ["length", "width", "tree"]


def lines(rows, between=","):
    return "".join(between.join(map(str, row)) + "\n" for row in rows)


def beside(name, cell):
    return lines([[name, *HEAD], *([cell(at), *row] for at, row in enumerate(LEAVES))])


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def is_clean(table):
    rows = [[*row[:-1], table.labels[int(row[-1])]] for row in table.values.tolist()]
    return rows == LEAVES


@pytest.mark.parametrize(
    ("content", "left_out"),
    [
        (beside("Id", lambda at: at + 1), "identifier"),
        (beside("PassengerId", lambda at: 892 + 7 * at % 61), "identifier"),
        (beside("leaf", lambda at: at), "identifier"),
        (beside("leaf", lambda at: 7 * at % 60), "identifier"),
        (beside("学籍番号", lambda at: f"S{2400 + at}"), "identifier"),
        (lines([842302 + 977 * at % 500, *row] for at, row in enumerate(LEAVES)), "identifier"),
        (beside("month", lambda at: f"{2017 + at // 12}/{at % 12 + 1:02}"), "date"),
        (beside("day", lambda at: f"{at % 28 + 1}.3.2020"), "date"),
        (beside("day", lambda at: f"{at % 28 + 1} Mar 2020"), "date"),
        (beside("Date", lambda at: 43891 + at % 7), "date"),
        (beside("Sample Number", lambda at: at % 20 + 1.0), "identifier"),
        (beside("Remarks", lambda at: "torn" if at % 3 else "dry"), "text"),
        (beside("when", lambda at: f"2020-01-{at % 9 + 1:02} 10:30:00"), "date"),
        (beside("finder", lambda at: f'"Someone, no. {at}"'), "text"),
        (beside("ticket", lambda at: f"PC {at}" if at % 4 == 0 else 17599 + at), "text"),
        (beside("cabin", lambda at: "" if at % 5 else "C85"), "empty"),
        (lines([HEAD, ["cm", "cm", "name"], *LEAVES]), None),
        (lines([HEAD, *LEAVES]).removesuffix("\n") + ".", None),
        (lines(LEAVES, "\t").replace("\t", "\t\t", 3), None),
        (
            "% Leaves, 60\n@relation a\n@attribute length real\n@attribute 'width' real\n"
            "@attribute tree {a,b}\n@data\n" + lines(LEAVES),
            None,
        ),
    ],
    ids=range(20),
)
def test_what_is_no_input_is_left_out_and_the_rest_is_the_clean_table(content, left_out, saved):
    table = read_table(saved(content))
    assert is_clean(table)
    assert table.names in (tuple(HEAD), ("x1", "x2", "t"))
    assert [kind for _name, kind in table.origin.left_out] == [left_out] * bool(left_out)


def test_counting_numbers_are_an_input_by_hand_or_when_alone(saved, result):
    path = saved(lines([["n", "a", "t"], *([n, n % 3, n % 2] for n in range(1, 21))]))
    assert [
        result(name, "--data", path, "--epochs", 1)["data"]["inputs"] for name in ("perceptron", "playground")
    ] == [["n", "a"], ["a"]]
    assert read_table(saved(lines([["Id", "t"], *([n, n * n] for n in range(20))]))).names == ("Id", "t")


def test_words_percentages_and_money_become_numbers(saved):
    rows = [
        ["share", "price", "soil", "t"],
        *([["34%", '"$3,100"', "clay", 1], ["5.5 %", "-$20", "Sand", 2], ["0%", "¥1", "sand", 3]] * 2),
    ]
    table = read_table(saved(lines(rows)))
    assert table.names == ("share", "price", "soil: clay", "soil: Sand", "t")
    assert table.values[:3].tolist() == [[34, 3100, 1, 0, 1], [5.5, -20, 0, 1, 2], [0, 1, 0, 1, 3]]


@pytest.mark.parametrize("head", [[["sky", "wind", "play"]], []])
def test_a_table_of_words_alone(head, saved):
    rows = [["sun", "weak", "yes"], ["rain", "strong", "no"], ["sun", "strong", "yes"]] * 3
    table = read_table(saved(lines(head + rows)))
    assert (len(table), table.values[1].tolist(), table.labels) == (9, [1, 0, 1, 0, 0], ("no", "yes"))


def test_years_are_a_header(saved):
    assert (
        read_table(saved(lines([[2021, 2022, 2023], *([n * n % 7, n, 2 * n] for n in range(9))]))).names[0]
        == "2021"
    )


def test_a_doubtful_target_is_asked_for(saved, command, result):
    path = saved(lines([row[2], *row[:2]] for row in [HEAD, *LEAVES]))
    code, _out, err = command("run", "playground", "--data", path)
    assert (code, "--target tree" in err) == (2, True)
    for option in (["--target", "Tree"], ["--target", 1], ["--columns", "2-3,1"]):
        assert result("playground", "--data", path, *option, "--epochs", 0)["data"]["target"] == ["tree"]


def test_gaps_are_skipped_or_filled_and_the_file_keeps_the_account(saved, command, result, tmp_path):
    rows = [[at, *row, "clay" if at % 3 else "sand"] for at, row in enumerate(LEAVES)]
    rows[4][1], rows[25][4], rows[47][3] = "NA", "", "?"
    words = ["playground", "--data", saved(lines([["Id", *HEAD, "soil"], *rows])), "--target", "tree"]
    first = result(*words, "--save", tmp_path / "a.epochlab")
    assert first["data"] == {
        "target": ["tree"],
        "inputs": ["length", "width", "soil"],
        "left_out": [{"column": "Id", "why": "identifier"}],
        "rows_used": 57,
        "rows_skipped": [6, 27, 49],
        "rows_filled": [],
    }
    assert (
        "Left out: “Id” (identifier). 3 rows with gaps were skipped: 6, 27, 49." in command("run", *words)[1]
    )
    assert result(tmp_path / "a.epochlab") == first
    filled = result(tmp_path / "a.epochlab", missing="fill")["data"]
    assert (filled["rows_used"], filled["rows_skipped"], filled["rows_filled"]) == (59, [49], [6, 27])
    asked = saved("soil,note,width,Id,length\nclay,a,3,61,4\nSand,b,1.8,062,7\n", "new.csv")
    answered = result(tmp_path / "a.epochlab", "--predict", asked)
    assert answered["predictions"] == [["oak"], ["ash"]]
    assert np.argmax(answered["probabilities"], axis=1).tolist() == [2, 0]
    assert np.sum(answered["probabilities"], axis=1) == pytest.approx(1)
    printed = command("run", tmp_path / "a.epochlab", "--predict", asked, "-o", tmp_path / "p.csv")[1]
    written = [line.split(",")[:6] for line in (tmp_path / "p.csv").read_text("utf-8-sig").splitlines()]
    assert written == [
        ["note", "Id", "length", "width", "soil", "y1"],
        ["a", "61", "4.0", "3.0", "clay", "oak"],
        ["b", "'062", "7.0", "1.8", "sand", "ash"],
    ]
    assert "P(oak)" not in printed
    with_gap = saved("length,width,soil\n4,3,clay\n7,2,", "gap.csv")
    printed = command("run", tmp_path / "a.epochlab", "--set", "missing=fill", "--predict", with_gap)[1]
    assert ["7", "2", "–"] in [line.split()[:3] for line in printed.splitlines()]
    strange = command(
        "run", tmp_path / "a.epochlab", "--predict", saved("length,width,soil\n4,3,peat", "new.csv")
    )
    assert (strange[0], "Row 2, column 3 (soil): training never saw “peat”" in strange[2]) == (2, True)


@pytest.mark.parametrize(
    ("name", "values", "is_classes"),
    [
        ("price", [300, 500], False),
        ("t", [*range(1, 11)] * 6, False),
        ("quality", [0, 1, 2] * 20, False),
        ("t", [*range(10)] * 6, True),
        ("t", [2, 4] * 30, True),
    ],
)
def test_prices_and_scores_are_quantities(name, values, is_classes, csv_file, result):
    found = result("playground", "--data", csv_file([["x", name], *enumerate(values)]), "--epochs", 1)
    assert ("accuracy" in found["final"]) == is_classes


@pytest.mark.parametrize("settings", [{"loss": "cross-entropy"}, {"task": "classes"}])
def test_one_hot_columns_are_classes(settings, csv_file, result):
    trees = ["oak", "elm", "ash"]
    rows = [[*HEAD[:2], *trees], *([*row[:2], *(int(row[2] == tree) for tree in trees)] for row in LEAVES)]
    final = result("playground", "--data", csv_file(rows), targets=3, **settings)["final"]
    assert (final["classes"], final["accuracy"] > 0.9) == (trees, True)


def test_a_workbooks_data_is_found_and_its_errors_are_not_passed_over(tmp_path, command, result):
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    book.active.append(["Notes", "of 2026"])
    for name, rows in (("old", [[1, 2, 3]] * 99), ("data", [HEAD, *LEAVES])):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book["old"].sheet_state = "hidden"
    book.save(path)
    assert is_clean(read_table(path))
    sheet.append(["#REF!"] * 3)
    book.save(path)
    assert result("playground", "--data", path, "--epochs", 0)["data"]["rows_skipped"] == [62]
    assert "Row 62, column 1" in command("run", "perceptron", "--data", path)[2]
    sheet["B7"] = "=1+1"
    book.save(path)
    assert "B7 is a formula with no value" in command("run", "playground", "--data", path)[2]


@pytest.mark.parametrize(
    ("language", "encoding", "word"), [("ja", "cp932", "犬"), ("ja", "cp1252", "°C"), ("en", "cp1252", "°C")]
)
def test_a_short_files_encoding(language, encoding, word, saved):
    text.set_language(language)
    assert word in read_table(saved(f"0,0,{word}\n0,1,{word}\n1,0,z\n".encode(encoding))).labels


def test_the_header_and_the_encoding_can_be_given(saved, command):
    path = saved("1,2,3\n0,0,犬\n0,1,犬\n1,0,z\n".encode("cp932"))
    words = "--header", 1, "--encoding", "shift_jis", "--json"
    assert json.loads(command("run", "playground", "--data", path, *words)[1])["final"]["classes"] == [
        "z",
        "犬",
    ]


@pytest.mark.parametrize("shape", [(208, 128), (10_000, 4)])
def test_the_perceptron_takes_wide_and_long_tables(shape, csv_file, result):
    from sklearn.linear_model import Perceptron

    x = np.random.default_rng(1).integers(-64, 64, shape) / 8 + 1 / 16
    t = np.where(x[:, 0] + x[:, 1] > 0.01, 1, -1)
    found = result(
        "perceptron", "--data", csv_file(np.c_[x, t]), "--epochs", 2, tie="undecided", rule="target"
    )
    theirs = Perceptron(shuffle=False, max_iter=2, tol=None).fit(x, t)
    assert list(map(float, found["final"]["weights"])) == [*theirs.intercept_, *theirs.coef_[0]]


def test_a_month_that_is_asked_for_is_never_a_fraction(saved):
    path = saved(beside("month", lambda at: f"2017/0{at % 2 + 1}"))
    assert read_table(path, Reading(columns=["1-4"])).names[:2] == ("month: 2017/01", "month: 2017/02")


def test_absent_among_scores_is_named_and_makes_no_categories(saved):
    with pytest.raises(text.InputError, match=r"Row 2, column 1 .maths.: “欠” is not a number"):
        read_table(saved(beside("maths", lambda at: 5 * (at % 12) if at % 9 else "欠")))


def test_numbers_between_spaces_with_a_tab_before_a_name(saved):
    path = saved("".join(f'{n % 9}.5   {n % 4}  {n}.\t"car no. {n}"\n' for n in range(60)))
    assert read_table(path, Reading(target="1")).values[5].tolist() == [1, 5, 5.5]


@pytest.mark.parametrize("rows_read", [3, 1000])
def test_a_workbooks_percentages_are_those_of_its_csv(rows_read, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "FORMATS_READ", rows_read)
    book, shares = openpyxl.Workbook(), (0.8, 0.07, 1, 0.125)
    for column, name in enumerate(["attended", "rate", "unit", "t"], 3):
        book.active.cell(2, column, name)
    for row, share in enumerate(shares, 3):
        for column, form in enumerate(("0%", "0.0%;[Red]-0.0%", '0.0"%"', "0.0"), 3):
            book.active.cell(row, column, share).number_format = form
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx").values.T.tolist() == [
        *[[80, 7, 100, 12.5]] * 2,
        *[list(shares)] * 2,
    ]


@pytest.mark.parametrize("share", [2, 5])
def test_a_tick_or_nothing_is_1_or_0(share, saved):
    table = read_table(
        saved(beside("club", lambda at: "" if at % share else ["○", "〇", "✔\ufe0f"][at % 3])),
        Reading(target="tree"),
    )
    assert table.values[:, 0].tolist() == [at % share == 0 for at in range(60)]
    new = saved("length,club,width\n4,,3\n5,✓,2", "new.csv")
    assert read_table(new, like=table.origin).values.tolist() == [[0, 4, 3], [1, 5, 2]]


@pytest.mark.parametrize("mark", ["○", "yes", 1])
def test_a_target_of_one_value_and_empty_cells_is_refused(mark, saved, command):
    path = saved(beside("passed", lambda at: mark if at % 3 else ""))
    code, _out, error = command("run", "playground", "--data", path, "--target", "passed")
    assert (code, "“passed” has only one value" in error) == (2, True)


@pytest.mark.parametrize(
    "foot",
    [
        ["平均", "最高", "最低"],
        ["標準偏差"],
        ["合　計"],
        ["Class total"],
        ["Median", "Max"],
        ["Total", "P99"],
    ],
)
@pytest.mark.parametrize("different", [2, 60])
def test_summaries_under_a_table_are_refused(foot, different, saved):
    table = beside("name", lambda at: f"P{at % different}") + lines([label, 5, 2, "oak"] for label in foot)
    with pytest.raises(text.InputError, match=r"Row 62 is .* not data"):
        read_table(saved(table))


def test_neither_a_rare_category_nor_a_name_is_a_summary(saved):
    assert len(read_table(saved(beside("soil", lambda at: "average" if at == 57 else "poor")))) == 60
    assert len(read_table(saved(beside("name", lambda at: "Max" if at == 59 else f"P{at}")))) == 60


@pytest.mark.parametrize(
    ("name", "is_input"), [("Student Number", 0), ("roll_number", 0), ("Mach number", 1)]
)
def test_a_number_that_names_someone_is_no_input(name, is_input, saved):
    assert len(read_table(saved(beside(name, lambda at: 100 + 7 * at))).names) == 3 + is_input


@pytest.mark.parametrize("head", [["氏名", 1, 2, 3, "合計"], ["Name", 1, 2, 3, 4]])
def test_questions_may_be_headed_by_their_numbers(head, saved):
    table = read_table(saved(lines([head, *([f"P{at}", at % 4, at % 3, at % 5, at] for at in range(30))])))
    assert (table.names, len(table)) == (tuple(map(str, head[1:])), 30)


def test_grades_stand_together(saved):
    grades = ["B", "A-", "C", "A", "B+"]
    table = read_table(saved(lines([["x", "grade"], *([at / 2, grades[at % 5]] for at in range(20))])))
    assert table.labels == ("A", "A-", "B", "B+", "C")


def test_a_perceptrons_predictions_keep_their_names_too(saved, command):
    printed = command("run", "and", "--predict", saved("name,x1,x2\nAnn,1,1\n,0,1\nBo,0,0\nCy,1,0"), "--csv")[
        1
    ]
    assert printed.splitlines()[1:4] == ["Ann,1.0,1.0,1", ",0.0,1.0,0", "Bo,0.0,0.0,0"]


@pytest.mark.parametrize("tick", "●レ")
def test_some_marks_are_ticks_only_when_alone(tick, saved):
    ticked = read_table(saved(beside("club", lambda at: tick * (at % 2))), Reading(target="tree"))
    mixed = read_table(saved(beside("club", lambda at: [tick, "○"][at % 2])), Reading(target="tree"))
    assert (ticked.values[:2, 0].tolist(), mixed.values[:2, :2].tolist()) == ([0, 1], [[0, 1], [1, 0]])


def test_an_average_under_each_group_of_names_is_refused(saved):
    with pytest.raises(text.InputError, match="Row 61 is “Average”"):
        read_table(saved(beside("name", lambda at: "Average" if at % 30 == 29 else f"P{at}")))


def test_a_typed_class_joins_its_other_spellings(saved):
    table = read_table(saved(lines([HEAD, *LEAVES]))).with_cells({(0, 2): "Ash", (1, 2): "fir"})
    assert (table.labels, table.values[:2, 2].tolist()) == (("ash", "elm", "oak", "fir"), [0, 3])
