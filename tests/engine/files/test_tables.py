from fractions import Fraction

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.table import Table
from engine.core.text import InputError
from engine.experiment.report import table_rows
from engine.files import writer
from engine.files.reading import Reading, read_table

CLEAN = [[1.5, -2, 0], [0.25, 1234.5, 1], [3, 4, 1]]


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8", name="table.csv", by_hand=True, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return read_table(tmp_path / name, Reading(by_hand, **options))

    return read


@pytest.mark.parametrize(
    "text",
    [
        "1.5,-2,0\n0.25,1234.5,1\n3,4,1",
        "a,b,t\r\n1.5,-2,0\r\n0.25,1234.5,1\r\n3,4,1\r\n",
        "a\tb\tt\r1.5\t-2\t0\r0.25\t1,234.5\t1\r3\t4\t1\r",
        "a;b;t\n1,5;-2;0\n0,25;1.234,5;1\n3;4;1\n",
        '"1,5",-2,0\n"0,25","1234,5",1\n3,4,1\n',
        "sep=;\nMy data, 2026;;\n;;\na;b;t\n\n1,5;-2;0\n;;\n0,25;1234,5;1\n3;4;1\n\n",
        "Exercise 3\n\n1.5, -2, 0,\n0.25, 1234.5, 1,\n3, 4, 1,\n",
        "Year,2026\na,b,t\n1.5,-2,FALSE\n0.25,1234.5,TRUE\n3,4,true\n",
        ",a,b,t\n0,1.5,-2,0\n1,0.25,1234.5,1\n2,3,4,1\n",
        "１．５，−２，０\n１／４，１２３４．５，１\n３，４，１\n",
        "```\n| a | b | t |\n|---|--:|:--|\n| 1.5 | −2 | 0 |\n| 0.25 | 1234.5 | 1 |\n| 3 | 4 | 1 |\n```\n",
        "1.5,−2,0\n0.25,1234.5,1\n3,4,1",
        ",0,1,2\n0,1.5,-2,0\n1,0.25,1234.5,1\n2,3,4,1\n",
        "0,1,2\n1.5,-2,0\n0.25,1234.5,1\n3.0,4,1\n",
        "The first table\na b t\n1.5 -2 0\n0.25 1234.5 1\n3 4 1\n",
        "Homework 3, class 2B, Monday\na,b,t\n1.5,-2,0\n0.25,1234.5,1\n3,4,1\n",
        "Homework 3, class 2B\n1.5,-2,0\n0.25,1234.5,1\n3,4,1\n",
        "a b t\n1,5 -2 0\n0,25 1234,5 1\n3 4 1\n",
        "1.5 , -2 , 0\n0.25 ,1234.5 ,1\n3 , 4 , 1\n",
        "a b | t\n----+--\n1.5 -2 | 0\n0.25 1234.5 | 1\n3 4 | 1\n",
        "a;b;t\n1.500;-2;0\n0.250;1234.5;1\n3.000;4;1\n",
        ",a,b,t\n7,1.5,-2,0\n0,0.25,1234.5,1\n4,3,4,1\n",
        '"a\n(cm)",b,t\n"1.5" ,-2,0\n0.25,1234.5,1\n3,4,1\n',
        "# a comment\n  1.5   -2  0\n 0.25 1234.5 1\n 3 4 1\n",
    ],
)
@pytest.mark.parametrize("by_hand", [True, False])
def test_files_as_people_save_them(text, by_hand, read):
    assert read(text, by_hand=by_hand).values.tolist() == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_japanese_in_any_encoding(encoding, read):
    table = read("身長,体重,種類\n170,60,犬\n150,45,猫\n", encoding)
    assert (table.names, table.labels) == (("身長", "体重", "種類"), ("犬", "猫"))


@pytest.mark.parametrize("label", ["Fië Mâvä-Diçlélâ", "Тодо", "18 µm"])
def test_utf_8_is_never_taken_for_another_encoding(label, read):
    assert label in read(f"1,{label}\n2,zz\n").labels


def test_windows_1252(read):
    assert read("Größe;Länge;Art\n1,5;2;Café\n2,5;3;Thé\n", "cp1252").labels == ("Café", "Thé")


def test_xlsx(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Title"], [], [None, "a", "b", "t"], *([None, *row] for row in CLEAN)):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx").values.tolist() == CLEAN
    book.active["C5"] = "oops"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match=r"Row 5, column . \(b\)"):
        read_table(tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,t\n1,2,0\n1,,1\n3,4,1", r"Row 3, column 2 \(b\): the value is missing"),
        ("1,x,0\n1,2,1\n3,4,1", "Row 1, column 2: “x” is not a number"),
        ("1,,0\n1,2,1\n3,4,1", "Row 1, column 2: the value is missing"),
        ("x,y,0\n1,2,1\n3,4,1", "Row 1, column 1"),
        ("a,b,t\nNA,NA,NA\n1,2,1\n3,4,1", "Row 2, column 1"),
        ("a,b,y\n1 kg,2 kg,cat\n2,3,dog\n3,4,cat", "Row 2, column 1"),
        ("1,2,0\n1,2,O\n3,4,1", "Row 2, column 3: “O” is not a number"),
        ("1,2,0\n1,2,O", "Row 2, column 3"),
        ("1,2,a\n1,2,\n3,4,b", "Row 2, column 3: the value is missing"),
        ("1,2,0\n1,2,1,7\n3,4,1", "Row 2 has more cells"),
        ("1,2,0\n1,inf,1\n3,4,1", "Row 2, column 2"),
        ("1,234\t0\n2,500\t1", "decimal or thousands"),
        ("50;2;950\n60;3;1.300\n80;3;1.750", "Row 2, column 3: “1.300” could be a decimal or thousands"),
        ('x,t\n1,a\n2,"b\n3,a\n4,b\n', "Row 3 cannot be read. Is a quotation mark left open"),
        ('x,t\n1,a\n2,"b\n3,a\n4,"b\n5,a', "Row 3 cannot be read"),
        ("area,price\n50,1,200\n60,1,500", "Row 1 has 2 names, but the rows under it have 3 cells"),
        ("x,y\n1,5,2,5\n2,5,3,5", "2 names, but the rows under it have 4"),
        ('"a" "t"\n"1" 50 0\n"2" 60 1\n"3" 70 1', "2 names, but the rows under it have 3"),
        ("x,t\n1,10 kg\n2,12 kg\n3,15 kg", "such as “10 kg”"),
        ("x,t\n1,#DIV/0!\n2,#VALUE!\n3,#REF!\n4,5", "Row 2, column 2 .t.: the value is missing"),
        ("x,t\nabc,cat\n2,dog\n3,cat", "Row 2, column 1"),
        ("", "no rows of numbers"),
        ("a,b,t\n", "no rows of numbers"),
        (",".join(["1"] * 300), "limit is 256"),
    ],
)
def test_a_bad_cell_is_named_and_never_dropped(text, message, read):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_number_in_a_workbook_is_never_taken_for_thousands(tmp_path):
    book = openpyxl.Workbook()
    for row in ([1.234, "2,5"], [2.125, "3,5"], [7, "4,5"]):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx").values.tolist() == [[1.234, 2.5], [2.125, 3.5], [7, 4.5]]


def test_classes_may_begin_with_a_digit(read):
    assert read("".join(f"{x},{x % 3 + 1}年\n" for x in range(9))).labels == ("1年", "2年", "3年")


@pytest.mark.parametrize("word", ["Total", "合計", "Average:"])
def test_a_row_of_totals_is_not_trained_on(word, read):
    with pytest.raises(InputError, match=f"Row 4 is “{word}”, not data"):
        read(f"id,a,t\nA,1,2\nB,3,4\n{word},4,6", columns=["a", "t"])
    assert len(read(f"id,a,t\n{word},1,2\nB,3,4\n{word},4,6", columns=["a", "t"])) == 3


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_odd_cells_keep_their_places_in_a_long_table(separator, ending, read):
    values = np.random.default_rng(0).integers(-900, 900, (5000, 8)) / 4
    cells = [[str(value).replace(".", "." if separator == "," else ",") for value in row] for row in values]
    odd = {(0, 7): ("5%", 5), (2048, 0): ("1/3", 1 / 3), (2049, 3): ("TRUE", 1), (4999, 6): ("－７", -7)}
    for (row, column), (text, value) in odd.items():
        cells[row][column], values[row, column] = text, value

    def table():
        return read(ending.join(map(separator.join, ["abcdefgt", *cells])))

    assert table().values.tolist() == values.tolist()
    assert table().fractions == {(2048, 0): Fraction(1, 3)}
    for bad, problem in ("1_0", "not a number"), ("inf", "not a number"), ("2e15", "too large"):
        cells[4321][2] = bad
        with pytest.raises(InputError, match=rf"Row 4323, column 3 \(c\): .* {problem}"):
            table()


def test_too_many_rows(read):
    with pytest.raises(InputError, match="limit of 200,000 rows"):
        read("1,2\n" * 201_000)


def test_columns_are_picked_by_name_or_number(read):
    table = read("id,kind,a,b\nA7,Yes,1,2\nA8,no,3,4\nA9,YES,5,6", columns=["B", "3", "kind"])
    assert (table.labels, table.values.tolist()) == (("no", "Yes"), [[2, 1, 1], [4, 3, 0], [6, 5, 1]])


def test_formulas_stay_text_and_come_back(read):
    table = Table(("=a", "@b"), np.array([[0.0, 0], [-2, 1]]), ("+x", "=1+1")).with_cells({(0, 0): "1/3"})
    written = writer.csv_bytes(table_rows(table))
    assert written == b"\xef\xbb\xbf'=a,'@b\n'1/3,'+x\n-2.0,'=1+1\n"
    again = read(written)
    assert (again.names, again.labels, again.exact(0, 0)) == (table.names, table.labels, Fraction(1, 3))


def test_markdown_and_latex_escape():
    rows = [["a|b", "x_1 & 5%"], ["−1", "<b>"]]
    assert writer.markdown(rows) == "| a\\|b | x\\_1 & 5% |\n| --: | --: |\n| −1 | \\<b> |\n"
    assert r"a\textbar{}b & x\_1 \& 5\% \\" in writer.latex(rows)
    assert r"w(h$_1$$\rightarrow$y$_2$) & s$'$" in writer.latex([["w(h₁→y₂)", "s′"]])


@given(
    st.one_of(st.binary(max_size=60), st.text('01.,;\t\n "-e/xあ', max_size=60).map(str.encode)),
    st.sampled_from(["t.csv", "t.xlsx"]),
    st.booleans(),
)
def test_any_bytes_give_a_table_or_a_message(read, content, name, by_hand):
    try:
        assert np.isfinite(read(content, name=name, by_hand=by_hand).values[:, -1]).all()
    except InputError as error:
        assert name in str(error)
