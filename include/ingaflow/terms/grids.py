"""Tables that are laid out with <div>, <ul> or <dl> and a style sheet."""

from collections import defaultdict

from ingaflow.terms.markup import Element, Markup
from ingaflow.terms.tables import AMOUNT

_BOXES = ("div", "ul", "ol", "li", "dl", "dt", "dd", "p")
_LONGEST_HEADER = 24


def retag_grids(markup: Markup) -> None:
    """Give table tags to rows of equal length, where the first holds only labels and the others hold amounts."""
    children: dict[Element | None, list[Element]] = defaultdict(list)
    for element in markup.elements:
        if element.tag in _BOXES:
            children[element.parent].append(element)

    def texts(row: Element) -> list[str]:
        return [markup.runs[cell.first].text for cell in children.get(row, ()) if cell.end > cell.first]

    for grid, rows in children.items():
        if grid is None or grid.tag not in _BOXES or len(rows) < 3:
            continue
        width, head = len(children.get(rows[0], ())), texts(rows[0])
        if width < 3 or not width - 1 <= len(head) == rows[0].end - rows[0].first:
            continue
        if any(len(text) > _LONGEST_HEADER or AMOUNT.search(text) for text in head):
            continue
        if all(len(children.get(row, ())) == width for row in rows) and any(
            AMOUNT.search(text) for row in rows for text in texts(row)
        ):
            grid.tag = "table"
            for row in rows:
                row.tag = "tr"
                for cell in children[row]:
                    cell.tag = "td"
