import pytest

from ingaflow.japanese.codes import parse_code


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("998a", "998A"),
        ("998A0", "998A"),
        ("９９９８", "9998"),
        ("9998.0", "9998"),
        ("99985", "99985"),
        ("998", None),
        ("E01234", None),
    ],
)
def test_a_code_has_one_spelling(text, code):
    assert parse_code(text) == code
