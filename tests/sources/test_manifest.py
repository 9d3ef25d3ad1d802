from datetime import date

import pytest

from ingaflow.errors import IngaflowError
from ingaflow.records import Facts
from ingaflow.sources.manifest import read_manifest


def manifest(folder, text):
    (folder / "manifest.csv").write_text(text, encoding="cp932")
    return read_manifest(folder / "manifest.csv")


def test_a_manifest_saved_on_windows_gives_facts_by_posix_path(tmp_path):
    found = manifest(tmp_path, "File,証券コード,開示日,kind\n.\\2001\\短信.pdf,99980,H13.5.21,決算短信\nb.pdf,,,\n")
    assert found == {
        "2001/短信.pdf": Facts("tanshin", company_code="9998", published_on=date(2001, 5, 21)),
        "b.pdf": Facts(),
    }


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("b,12,,", "no securities code"),
        ("b,,03/04/2019,", "ambiguous"),
        ("b,,,memo", "the kind"),
        (",9998,,", "file column"),
        ("a,9998,,", "twice"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(tmp_path, row, cause):
    with pytest.raises(IngaflowError, match=f"manifest.csv: line 3: .*{cause}"):
        manifest(tmp_path, f"file,company_code,published_on,kind\na,,,\n{row}\n")
