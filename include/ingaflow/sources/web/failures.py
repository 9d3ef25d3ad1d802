"""Why a request gave nothing."""

from typing import Literal


class FetchError(Exception):
    """The message never holds a query, where a key may be.

    `down` may mend by itself; `blocked` is a refusal, theirs or ours; `changed` is an address that is gone.
    """

    def __init__(self, status: Literal["down", "blocked", "changed"], reason: str, code: int | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.code = code  # the HTTP status, where there was an answer


class TooLarge(FetchError):
    def __init__(self, limit: int) -> None:
        super().__init__("blocked", f"larger than {limit >> 20} MB")
