"""Small real PDFs, typeset line by line."""

import io

from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from ingaflow.reading.files import read

FONT = "HeiseiMin-W3"
pdfmetrics.registerFont(UnicodeCIDFont(FONT))

COVER = [
    "2024年３月期　決算短信〔日本基準〕（連結）",
    "2024年５月10日",
    "上場会社名　青嵐製菓株式会社　　　　上場取引所　東",
    "コード番号　999A",
    "１．2024年３月期の連結業績（2023年４月１日～2024年３月31日）",
    "売上高　　　1,200　　　3.5",
]
STATEMENTS = ["２．連結財務諸表及び主な注記", "（１）連結貸借対照表", "会計方針の変更により、利益が増えております。"]


def flow(paragraphs, left=60, top=760, width=44):
    """(x, y, text) for paragraphs wrapped at `width` characters."""
    lines = [text[start : start + width] for text in paragraphs for start in range(0, len(text), width)]
    return [(left, top - 16 * row, line) for row, line in enumerate(lines)]


def pdf(*pages, password=None, turned=False):
    """A page is a list of paragraphs, or of (x, y, text) in the order in which they are drawn."""
    file = io.BytesIO()
    encryption = None if password is None else StandardEncryption(password, ownerPassword="owner")
    canvas = Canvas(file, pagesize=(842, 595) if turned else (595, 842), encrypt=encryption, invariant=True)
    for page in pages:
        if turned:
            canvas.translate(842, 0)
            canvas.rotate(90)
        canvas.setFont(FONT, 10)
        for x, y, text in flow(page) if page and isinstance(page[0], str) else page:
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def one(data, **options):
    (document,) = read(data, "file", **options)
    return document


def texts(document):
    return [sentence.text for sentence in document.sentences]


def placed(document):
    return [(sentence.text, sentence.section, sentence.segment) for sentence in document.sentences]
