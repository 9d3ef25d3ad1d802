"""Lays a fictional filing out as a PDF, in the form of its year."""

from ingaflow.sample.filing import Filing, Segment, month_end
from ingaflow.sample.typeset import LEFT, RIGHT, Flow, Page, to_pdf
from ingaflow.sample.wording import before, load, wide

__all__ = ["Filing", "Segment", "render"]

_METRICS = ("売上高", "営業利益", "経常利益", "純利益")
_SECTIONS = ("results", "position", "cash_flow", "outlook", "risks")


def render(filing: Filing) -> bytes:
    return to_pdf(_pages(filing))


def _pages(filing: Filing) -> list[Page]:
    if filing.kind != "tanshin":
        return _notice(filing) + (_pages(filing.attached) if filing.attached else [])
    body = Flow()
    _narrative(body, filing)
    _statements(body, filing)
    attachment = (_contents(body) if filing.era["contents"] else []) + body.pages
    for number, page in enumerate(attachment, 1):
        page.right(RIGHT, 800, f"{filing.name}（{filing.code}）　{filing.title.split('〔')[0]}", 8)
        page.centre(36, f"- {number} -", 9)
    return _cover(filing) + attachment


def _cover(filing: Filing) -> list[Page]:
    flow, forms = Flow(), load("forms")
    flow.title(filing.title)
    flow.line("", filing.spell(filing.published_on))
    flow.line(f"{filing.era['name_label']}　　{filing.name}", "上場取引所　東")
    code = wide(filing.code) if filing.published_on.year < 2003 else filing.code
    flow.line(f"{filing.era['code_label']}　　{code}", "本社所在都道府県　東京都")
    flow.line("代表者　　　　　（役職名）代表取締役社長")
    flow.line("問合せ先責任者　（役職名）経理部長", "ＴＥＬ　03-0000-0000")
    flow.line("", "（百万円未満切捨て）")
    period = f"{filing.spell(filing.period_start)}～{filing.spell(filing.period_end)}"
    flow.heading(f"１．{filing.period_name()}の連結業績（{period}）")
    flow.line("（１）連結経営成績", "（％表示は、対前年同期増減率）")
    now, earlier = _amounts(filing)
    head = [("", *_METRICS), ("", *["百万円　　 ％"] * 4)]
    changes = [filing.sales_change_pct, *[filing.profit_change_pct] * 3]
    flow.table([*head, (filing.period_name(), *_changed(now, changes)), (filing.period_name(-1), *_changed(earlier))])
    flow.heading("（２）連結財政状態")
    rows = [("", "総資産", filing.era["equity"], "自己資本比率"), ("", "百万円", "百万円", "％")]
    for name, assets in zip((filing.period_name(), filing.year_name(-1)), filing.assets, strict=True):
        rows.append((name, f"{assets:,}", f"{round(assets * 0.46):,}", "46.0"))
    flow.table(rows)
    flow.heading("２．配当の状況")
    dividends = [(filing.year_name(years), "12.00", "13.00", "25.00") for years in (-1, 0)]
    flow.table([("（円 銭）", "中間期末", "期末", "合計"), *dividends])
    flow.heading(f"３．{filing.year_name(filing.quarter // 4)}の連結業績予想")
    year = [amount * 4 // filing.quarter for amount in (now if filing.quarter == 4 else earlier)]
    flow.table([*head, ("通期", *_changed([amount * 103 // 100 for amount in year], [3.0] * 4))])
    flow.heading("※　業績予想の適切な利用に関する説明、その他特記事項")
    flow.prose(forms["disclaimer"])
    return flow.pages


def _contents(body: Flow) -> list[Page]:
    flow = Flow()
    flow.heading("○添付資料の目次")
    for heading, index in body.headings:
        y = flow.advance(18)
        flow.page.text(LEFT + 10, y, f"{heading} {'…' * (43 - len(heading))}")
        flow.page.right(RIGHT, y, str(index + 2))
    return flow.pages


def _narrative(flow: Flow, filing: Filing) -> None:
    headings = filing.era["annual" if filing.quarter == 4 else "interim"]
    flow.heading(f"１．{headings[0]}")
    written = [(name, title) for name, title in zip(_SECTIONS, headings[1:], strict=True) if getattr(filing, name)]
    for number, (section, heading) in enumerate(written, 1):
        flow.heading(f"（{wide(number)}）{heading}")
        flow.prose(getattr(filing, section))
        if section == "results" and filing.segments:
            _segments(flow, filing)
    if filing.segments and not filing.results:
        _segments(flow, filing)


def _segments(flow: Flow, filing: Filing) -> None:
    total = sum(segment.sales for segment in filing.segments)
    flow.line("", "（単位：百万円）")
    rows = [(s.name, f"{s.sales:,}", f"{100 * s.sales / total:.1f}") for s in filing.segments]
    flow.table([("セグメントの名称", "売上高", "構成比（％）"), *rows, ("合計", f"{total:,}", "100.0")], 220)
    for number, segment in enumerate(filing.segments):
        flow.heading("　" + filing.era["segment"].format(name=segment.name, mark=chr(ord("①") + number)), listed=False)
        flow.prose(segment.text, indent=20)


def _statements(flow: Flow, filing: Filing) -> None:
    forms = load("forms")
    prefix = filing.era["statements"][filing.quarter - 1]
    now, earlier = _amounts(filing)
    bases = {"assets": filing.assets, "sales": (now[0], earlier[0]), "profit": (now[1], earlier[1])}
    for number, statement in enumerate(forms["statements"], 1):
        flow.new_page()
        if number == 1:
            flow.heading(f"２．{prefix}連結財務諸表")
        flow.heading(f"（{wide(number)}）{prefix}{statement['name']}")
        for index, (base, lines) in enumerate(statement["parts"]):
            if index and base == "assets":
                flow.new_page()
            if not index or base == "assets":
                flow.line("", "（単位：百万円）")
                ends = (
                    month_end(filing.fiscal_year_end if base == "assets" else filing.period_end, -12),
                    filing.period_end,
                )
                flow.table([("", *[f"（{filing.spell(end)}）" for end in ends])], 220)
            this, last = bases[base]
            rows = [
                (label, _signed(round(last * share)), _signed(round(this * share))) for label, share in lines.items()
            ]
            flow.table(rows, 220, ruled=False)
    flow.new_page()
    flow.heading(f"（{wide(len(forms['statements']) + 1)}）{prefix}連結財務諸表に関する注記事項")
    for heading, text in forms["notes"].items():
        flow.heading(f"（{heading}）")
        flow.prose(text)


def _notice(filing: Filing) -> list[Page]:
    flow, forms = Flow(), load("forms")
    flow.line("", filing.spell(filing.published_on))
    flow.line("各　位")
    for line in (f"会社名　{filing.name}", "代表者　代表取締役社長", f"（コード番号　{filing.code}　東証）"):
        flow.line(line, indent=260)
    flow.title(filing.title)
    if filing.kind == "forecast_revision":
        flow.prose(forms["revision_opening"])
        flow.page.centre(flow.advance(24), "記")
        period = f"{filing.spell(filing.period_start)}～{filing.spell(filing.period_end)}"
        flow.heading(f"１．{filing.period_name()}の連結業績予想数値の修正（{period}）")
        now, earlier = _amounts(filing)
        flow.table(
            [
                ("", *_METRICS),
                ("", *["百万円"] * 4),
                ("前回発表予想（Ａ）", *map(_signed, earlier)),
                ("今回修正予想（Ｂ）", *map(_signed, now)),
                ("増減額（Ｂ－Ａ）", *[_signed(b - a) for a, b in zip(earlier, now, strict=True)]),
            ]
        )
        flow.heading("２．修正の理由")
    flow.prose(filing.results)
    flow.line("", "以　上")
    return flow.pages


def _amounts(filing: Filing) -> tuple[list[int], list[int]]:
    """The cover's four metrics, now and a year earlier."""

    def metrics(sales: int, profit: int) -> list[int]:
        return [sales, profit, round(profit * 1.02), round(profit * 0.65)]

    earlier = before(filing.sales, filing.sales_change_pct), before(filing.profit, filing.profit_change_pct)
    return metrics(filing.sales, filing.profit), metrics(*earlier)


def _changed(amounts: list[int], changes_pct: list[float] | None = None) -> list[str]:
    changes = [f"{change:.1f}".replace("-", "△") for change in changes_pct] if changes_pct else ["-"] * len(amounts)
    return [f"{_signed(amount)} {change:>6}" for amount, change in zip(amounts, changes, strict=True)]


def _signed(amount: int) -> str:
    return f"{amount:,}" if amount >= 0 else f"△{-amount:,}"
