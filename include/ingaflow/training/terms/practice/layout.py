"""The many ways in which sites mark up the same content."""

from collections.abc import Sequence
from html import escape
from random import Random

_HEADINGS = (
    "<h{level}>{text}</h{level}>",
    "<h{level}>{text}</h{level}>",
    '<div class="head"><h{level}><span>{text}</span></h{level}></div>',
    '<p class="ttl{level}">{text}</p>',
    '<div class="c-title"><span>{text}</span></div>',
    "<p><strong>{text}</strong></p>",
    "<p>■{text}</p>",
    "<div>【{text}】</div>",
    '<div><img alt="{text}"></div>',
)
# The whole, and one entry.
_ENTRIES = (
    ("<dl>{}</dl>", "<dt>{label}</dt><dd>{body}</dd>"),
    ("<table>{}</table>", "<tr><th>{label}</th><td>{body}</td></tr>"),
    ("<table>{}</table>", "<tr><td>{label}</td><td>{body}</td></tr>"),
    ("<div>{}</div>", "<details><summary>{label}</summary>{body}</details>"),
    ("<ul>{}</ul>", '<li class="card"><h{level}>{label}</h{level}>{body}</li>'),
    ("<div>{}</div>", "<div><div>{label}</div><div>{body}</div></div>"),
    ("<div>{}</div>", '<div><button class="accordion-title">{label}</button><div>{body}</div></div>'),
    ("<div>{}</div>", "<b>{label}</b><br>{body}"),
    ("{}", "<h{level}>{label}</h{level}>{body}"),
    ("{}", "<h{level}>{label}</h{level}>{body}"),
)


class Layout:
    """One site's habits. Arguments named `body` are HTML; the others are text."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.heading = random.choice(_HEADINGS)
        self.level = 2  # of a section's heading
        self.box = random.choice(("section", "div"))
        self.header_tag = random.choice(("th", "th", "th", "td"))

    def section(self, title: str, body: str) -> str:
        return f"<{self.box}>{self.heading.format(level=self.level, text=escape(title))}{body}</{self.box}>"

    def paragraphs(self, texts: Sequence[str]) -> str:
        return "".join(f"<p>{escape(text)}</p>" for text in texts)

    def items(self, texts: Sequence[str]) -> str:
        mark = self.random.choice(("", "", "", "・", "●", "①", "(1)"))
        return f"<ul>{''.join(f'<li>{mark}{escape(text)}</li>' for text in texts)}</ul>"

    def texts(self, texts: Sequence[str]) -> str:
        return self.items(texts) if len(texts) > 1 and self.random.random() < 0.6 else self.paragraphs(texts)

    def links(self, texts: Sequence[str]) -> str:
        return "<ul>" + "".join(f'<li><a href="#">{escape(text)}</a></li>' for text in texts) + "</ul>"

    def entries(self, entries: Sequence[tuple[str, str]], depth: int = 1) -> str:
        """Labels and their bodies, as a definition list, a table, cards, an accordion or headings."""
        whole, entry = self.random.choice(_ENTRIES)
        entry = entry.replace("{level}", str(self.level + depth))
        return whole.format("".join(entry.format(label=escape(label), body=body) for label, body in entries))

    def table(self, head: Sequence[str], rows: Sequence[Sequence[str]], *, over: str = "", beside: str = "") -> str:
        """A two-way table. `over` is merged over the value columns, and `beside` down the side of the rows."""
        tag, side = self.header_tag, self.random.choice((self.header_tag, "td"))
        corner = f'<{tag} rowspan="{1 + bool(over)}" colspan="{1 + bool(beside)}">{escape(head[0])}</{tag}>'
        tier = f'<{tag} colspan="{len(head) - 1}">{escape(over)}</{tag}></tr><tr>' if over else ""
        lines = [corner + tier + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in head[1:])]
        for row in rows:
            merged = f'<{side} rowspan="{len(rows)}">{escape(beside)}</{side}>' if beside and row is rows[0] else ""
            cells = "".join(f"<td>{escape(text)}</td>" for text in row[1:])
            lines.append(f"{merged}<{side}>{escape(row[0])}</{side}>{cells}")
        return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"
