"""Bytes as text, in the encodings that Japanese files come in."""

# Shift_JIS is always read as cp932, its superset with ①, ㈱ and 髙.
_ENCODINGS = ["utf_8", "cp932", "euc_jis_2004", "iso2022_jp", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def encoding_of(data: bytes) -> str:
    """The codec of a whole file, or of whole lines from its start."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    return match.encoding if match else "utf_8"


def decode(data: bytes) -> str:
    """The text of a page or file, with no byte order mark. Bytes that spell nothing become U+FFFD."""
    return data.decode(encoding_of(data), "replace").removeprefix("\ufeff")
