import os
from datetime import date

from ingaflow.sources import local
from tests.pipeline.lakes import write


def test_clutter_loops_and_the_lake_itself_are_passed_over(tmp_path):
    for name in ("a/決算 短信#1.pdf", ".hidden", "Thumbs.db", "~$list.xlsx", "data/raw/ab/abc"):
        write(tmp_path, name, name)
    (tmp_path / "a" / "up").symlink_to(tmp_path)
    (found,) = local.find([tmp_path], skip=str(tmp_path / "data"))
    assert found.name == local.load(found).decode() == "a/決算 短信#1.pdf"


def test_the_nearest_manifest_describes_a_file_that_is_named_alone(tmp_path):
    write(tmp_path, "manifest.csv", "file,published_on\n2001/a.pdf,2001-05-01\n2001/b.pdf,2001-05-02\n")
    write(tmp_path, "2001/Manifest.CSV", "file,published_on\nb.pdf,2001-06-02\n")
    found = local.find([write(tmp_path, "2001/a.pdf", "a"), write(tmp_path, "2001/b.pdf", "b")])
    assert [one.facts.published_on for one in found] == [date(2001, 5, 1), date(2001, 6, 2)]


def test_a_name_that_is_not_utf8_is_still_read(tmp_path):
    write(tmp_path, os.fsdecode("決算.pdf".encode("cp932")), "bytes")
    (found,) = local.find([tmp_path])
    assert found.name.encode().endswith(b".pdf") and local.load(found) == b"bytes"


def test_a_manifest_finds_a_name_as_a_mac_writes_it(tmp_path):
    write(tmp_path, "manifest.csv", "file,company_code\nガス.pdf,9999\n")
    write(tmp_path, "カ\u3099ス.pdf", "bytes")
    assert [one.facts.company_code for one in local.find([tmp_path])] == ["9999"]
