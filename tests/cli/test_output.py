import codecs
import csv
import io
import json
import subprocess
import sys
from datetime import date
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from ingaflow.cli.output import emit, table_lines

ROWS = pa.table({"cause": ["猛暑", "Data Center需要"], "n": [-1.5, 20.0], "sign": ["+", "-"]})


def test_columns_line_up_with_japanese_text(capsys):
    emit(ROWS, "table")
    assert capsys.readouterr().out.splitlines() == [
        "cause               n  sign",
        "---------------  ----  ----",
        "猛暑             -1.5  +",
        "Data Center需要  20.0  -",
    ]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("猛暑ｱa1", max_size=80), min_size=1, max_size=12), st.integers(30, 120))
def test_a_table_fits_the_terminal_and_loses_no_text(cells, width):
    lines = list(table_lines(pa.table({"x" * (n + 1): [cell] for n, cell in enumerate(cells)}), width))
    assert max(map(cell_len, lines)) <= width
    assert sorted(letter for letter in "".join(lines) if letter not in "x- ") == sorted("".join(cells))


def test_a_document_cannot_drive_the_terminal(capsys):
    emit(pa.table({"text": ["a\x1b[2J\nb\u202e"]}), "table")
    assert capsys.readouterr().out.splitlines()[2:] == ["a [2J", "b"]


def read_csv(capsysbinary):
    printed = capsysbinary.readouterr().out
    assert printed.startswith(codecs.BOM_UTF8)
    return list(csv.reader(io.StringIO(printed.decode("utf-8-sig"), newline="")))


def test_csv_leaves_signs_and_negative_numbers_alone(capsysbinary):
    emit(ROWS, "csv")
    assert read_csv(capsysbinary) == [["cause", "n", "sign"], ["猛暑", "-1.5", "+"], ["Data Center需要", "20.0", "-"]]


@pytest.mark.parametrize("text", ["=1+1", "+81", "-5%の減少", "@SUM(A1)", "＝1", " =1", "\t1", "\r=1", "－1+1"])
def test_no_csv_cell_is_a_formula(capsysbinary, text):
    emit(pa.table({text: [text]}), "csv")
    assert read_csv(capsysbinary) == [[f"'{text}"]] * 2


def test_json_lines_hold_only_what_json_allows(capsys):
    rows = {"day": [date(2016, 5, 13)], "sum": [Decimal(7)], "ratio": [float("nan")], "names": [["青葉"]], "t": ["=\n"]}
    emit(pa.table(rows), "json")
    line = '{"day": "2016-05-13", "sum": 7, "ratio": null, "names": ["青葉"], "t": "=\\n"}\n'
    assert capsys.readouterr().out == line


def test_a_data_frame_prints_without_its_index(capsys):
    emit(pd.DataFrame({"code": ["999A", None]}, index=[5, 3]), "json")
    assert list(map(json.loads, capsys.readouterr().out.splitlines())) == [{"code": "999A"}, {"code": None}]


def test_arrow_rows_print_without_importing_pandas():
    code = """if True:
        import sys, duckdb
        from ingaflow.cli.output import emit
        for form in ("table", "csv", "json"):
            emit(duckdb.sql("SELECT '猛暑' AS a, DATE '2016-05-13' AS b").to_arrow_table(), form)
        sys.exit("pandas" in sys.modules)
    """
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
