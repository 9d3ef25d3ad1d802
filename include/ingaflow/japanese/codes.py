"""Securities codes (証券コード)."""

import re

from ingaflow.japanese.normalize import tight

# Since 2024 a capital letter may stand second or fourth. A fifth character names the class of share.
CODE = r"[1-9][0-9A-Z][0-9][0-9A-Z][0-9]?"
_SPELLED = re.compile(rf"'?({CODE})(?:\.0+|\.T|JP)?")


def parse_code(text: str) -> str | None:
    """The code that `text` spells (999A, 999A0, ９９９９, 9999.T), or None.

    The fifth character is dropped when it is 0, the ordinary share; any other names another security and stays.
    """
    match = _SPELLED.fullmatch(tight(text).upper().replace(",", ""))
    if not match:
        return None
    return match[1][:4] if match[1][4:] == "0" else match[1]
