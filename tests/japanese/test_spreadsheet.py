import pytest

from ingaflow.errors import IngaflowError
from ingaflow.japanese.spreadsheet import read_rows


def rows(text, encoding="utf-8"):
    return list(read_rows(text.encode(encoding), {"code": ("証券コード",), "name": ()}, ["code"]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize("separator", ",;\t")
def test_the_header_is_found_below_a_title(encoding, separator):
    text = '一覧\n\n備考,証券コード,ＮＡＭＥ\n,,\n,9998,"㈱髙嶺\n商店"\n'.replace(",", separator)
    assert rows(text, encoding) == [(5, {"code": "9998", "name": "㈱髙嶺\n商店"}, None)]


def test_a_quote_that_never_closes_spoils_no_other_row():
    assert [row.cells["name"] for row in rows('code,name\n1,"甲\n2,乙\n3,"丙"\n')] == ["甲", "乙", "丙"]


def test_a_row_with_too_many_cells_is_marked():
    assert "3 cells" in rows("code,name\n1,甲,乙\n")[0].fault


def test_a_missing_column_is_named_with_the_columns_seen():
    with pytest.raises(IngaflowError, match=r"'code'.*番号, 名前"):
        rows("番号,名前\n1,甲\n")
