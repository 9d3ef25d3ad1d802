"""How much a file may hold, and the refusal of one that cannot be read."""

from ingaflow.records import Status

MAX_DOCUMENT = 100 * 2**20  # bytes of one PDF or zip; record files are streamed and may be larger
MAX_MARKUP = 30 * 2**20  # bytes of one HTML page, in a zip or not
MAX_UNPACKED = 200 * 2**20  # bytes read out of one zip, or of a file that cannot be streamed
MAX_MEMBERS = 5000  # files in a zip
MAX_EXPANSION = 200  # times that a gzip file may grow, past its first MAX_UNPACKED bytes
MAX_PAGES = 2000
MAX_PAGE_TEXT = 100_000  # characters on one PDF page
MAX_NESTING = 2000  # HTML elements inside one another


class Refusal(Exception):
    """A file cannot be read; it becomes a document with this status and reason."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status
        self.reason = reason


def check_size(size: int, limit: int, what: str) -> None:
    """Refuses `what` when its size in bytes is over the limit."""
    if size > limit:
        raise Refusal("too_large", f"{what} is larger than the limit of {limit >> 20} MB")
