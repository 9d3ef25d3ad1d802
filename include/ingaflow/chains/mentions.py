"""The rows of `events`: what each pair and factor span of a quarter names, and whom that concerns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from ingaflow.chains.clauses import read_events
from ingaflow.chains.credit import credited, events_of_span, stated_reasons
from ingaflow.chains.events import UNLISTED, Event, is_act, scope_of
from ingaflow.chains.items import without_figures
from ingaflow.chains.pairs import Row, certainty, is_hollow, is_only_listed, own_outlook, placed, with_implied
from ingaflow.lake import partitions
from ingaflow.lake.fingerprints import code_version, fingerprint
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import CAUSAL_PAIRS, EVENTS, FACTOR_SPANS

_CARRIED = ("is_repeat", "company_code", "company_name", "published_on", "fiscal_year_end", "segment")
_SHARED = ("document_id", "sentence_id", "sign", "kind", "section", *_CARRIED)
_BOOKS = ("financial_position", "cash_flow")
_RESULTS = ("売上", "受注", "利益", "業績", "収入")
_THE_ECONOMY = re.compile("経済|景気|業界|市場|各社|個人消費|情勢|先行き")
_ON_THE_ECONOMY = re.compile("[^、]{0,25}(経済|景気)(情勢|環境)?(は|では|に(つ|お)[いき](て|まして)は)")
_ON_AN_INDUSTRY = re.compile(
    "(業界|(?<!当)[工産]業|取り?巻く(経営|事業|市場)?環境)(は|では|に(つ|お)[いき](て|まして)[はも、])"
)
_OWN_RESULTS = re.compile("当社|当(事業|部門|セグメント)|売上|[増減][収益]|[0-9万億千]円")
_ENDS_ON_OTHERS = re.compile("(景気(の回復|の悪化)?|経済|企業の?(業績|収益|利益(水準)?))[はがも][^、0-9]*$")
# A sentence with no result and none of these only sets the scene: 在宅勤務が急速に広がっています.
_OWN_BUSINESS = re.compile(
    "当社|当行|売|受注|注文|出荷|納入|益|損|収|業績|採算|費|コスト|原価|単価|価格|需要|引き?合|商談|案件|契約|客|生産|稼働|操業"
    "|調達|在庫|影響[をがし]|要因|によ(る|ります)|寄与|貢献|[好低堅順]調|不振|底堅|苦戦|伸|増加|減少"
)
_EFFORT = re.compile("(取り?組み|努め|図り|推進し|注力し)[ぁ-ん]*$")
_OTHER_FIRMS = re.compile("企業(の|収益|業績)|輸出入|雇用")
_OWN_COST = re.compile("(?<!消)費|コスト|原価|値上げ")
_FORECAST = re.compile(
    r"(見込|見通し|予想|予定|想定|計画|期待|懸念)(み|んで|まれ|して|され|で|しま|と)[ぁ-ん]*。?$|可能性|おそれ|恐れ"
)
_READERS = ("vocabulary", "items", "events", "nouns", "clauses", "credit", "pairs", "mentions")
_BATCH = 20_000


def current_fingerprint(lake: Lake, quarter: str) -> str:
    """`<rows>-<code>`: names for the published rows that a quarter's events are read from, and for the reader."""
    rows = fingerprint(*(partitions.stored_fingerprint(lake, table, quarter) for table in (CAUSAL_PAIRS, FACTOR_SPANS)))
    readers = (f"chains/{name}.py" for name in _READERS)
    return f"{rows}-{code_version('japanese/tokens.py', 'chains/words', *readers)}"


def read_quarter(lake: Lake, quarter: str, shares: int = 1, share: int = 0) -> pa.Table:
    """A quarter's events in order, or those of one of several equal ranges of its documents."""
    pairs = partitions.read(
        lake,
        CAUSAL_PAIRS,
        quarter,
        ("pair_id", "cause", "clue", "pattern", "subject", "effect", "modality", "confidence", *_SHARED),
    )
    spans = partitions.read(lake, FACTOR_SPANS, quarter, ("start_char", "text", "label", *_SHARED))
    if shares > 1:  # ids are hexadecimal hashes
        start, end = (f"{n * 0x10000 // shares:04x}" if n < shares else "g" for n in (share, share + 1))
        within = (pc.field("document_id") >= start) & (pc.field("document_id") < end)
        pairs, spans = pairs.filter(within), spans.filter(within)
    spans = spans.sort_by([("sentence_id", "ascending"), ("start_char", "ascending")])
    with_factors = set(spans["sentence_id"].to_pylist())
    positions: Counter[str] = Counter()
    batches: list[pa.Table] = []
    rows: list[Row] = []

    def keep(found: Iterable[Row]) -> None:
        for row in found:
            row["position"] = positions[row["sentence_id"]]
            positions[row["sentence_id"]] += 1
            rows.append(row)
        if len(rows) >= _BATCH:
            batches.append(pa.Table.from_pylist(rows, EVENTS.schema))
            rows.clear()

    for pair in _rows(pairs.sort_by("pair_id")):
        keep(_of_pair(pair, quarter, pair["sentence_id"] in with_factors))
    for _, sentence in groupby(_rows(spans), itemgetter("sentence_id")):
        keep(_of_spans(list(sentence)))
    found = pa.concat_tables([*batches, pa.Table.from_pylist(rows, EVENTS.schema)])
    return found.sort_by([("sentence_id", "ascending"), ("position", "ascending")])


def _rows(table: pa.Table) -> Iterator[Row]:
    for batch in table.to_batches(_BATCH):
        for row in batch.to_pylist():
            row["company"] = row["company_code"] or row["company_name"]
            yield row


def _of_pair(pair: Row, quarter: str, has_factors: bool) -> Iterator[Row]:
    if pair["section"] in _BOOKS:  # 売掛金の増加 explains a balance, and is no event in the world
        return
    subject = pair["subject"] or ""
    outcome = subject + pair["effect"]
    causes = placed(read_events(pair["cause"]), subject)
    effects = [event for event in read_events(outcome) if event.words and event.role == "main"]
    basis = _basis(pair, pair["modality"] == "outlook")
    in_filing = pair["kind"] != "news" or pair["company"] is not None
    if not in_filing:
        causes, effects = with_implied(causes, "cause", pair["sign"]), with_implied(effects, "effect", pair["sign"])
    own_affairs = in_filing and not (_THE_ECONOMY.search(outcome) and not has_factors)
    own_cost = own_affairs and bool(_OWN_COST.search(outcome))
    said = {event.label for event in causes}
    idle = said | own_outlook(causes, effects, outcome) if basis != "reported" else said
    sides = {
        "cause": {event.label: (event, _scope(event, pair, own_affairs, False)) for event in causes},
        "effect": {
            event.label: (event, None if event.label in idle else _scope(event, pair, own_affairs, True, own_cost))
            for event in effects
        },
    }
    general = any(scope == "public" for _, scope in sides["effect"].values())
    # Filings reword one another's lines on the economy, but each news writer is a witness.
    speaker = ("" if general else pair["company"] or "") if in_filing else without_figures(pair["cause"] + outcome)
    claim = xxhash.xxh64_intdigest(repr((sorted(said), sorted(sides["effect"]), quarter, speaker)).encode()) >> 1
    hollow = is_hollow(pair["cause"]) or is_hollow(outcome)
    for side, other in (("cause", "effect"), ("effect", "cause")):
        opposite = list(sides[other].values())
        about = {
            "pair_id": pair["pair_id"],
            "claim": claim,
            "other_event": _main(opposite),
            "leads_on": any(scope for _, scope in opposite),
        }
        for event, scope in sides[side].values():
            forecast = side == "effect" and basis != "reported"
            odd = hollow or (side == "effect" and is_only_listed(pair, event, causes))
            weight = certainty(pair, side, forecast) * (0.4 if odd else 1)
            yield _row(pair, event, side, basis, weight) | about | {"scope": scope}
    contrary = "down" if pair["sign"] == "+" else "up"
    is_own = own_affairs and not (_OTHER_FIRMS.search(outcome) or _EFFORT.search(outcome))
    on_results = is_own and any(e.words[-1] in _RESULTS and e.direction != contrary for e in effects)
    # A cause that is the whole previous sentence has clauses of both signs, and its own factor spans.
    if pair["company"] and pair["sign"] and on_results and not has_factors and pair["pattern"] != "E":
        yield from _factors(
            pair, f"{pair['cause']}により{outcome}", placed(events_of_span(pair["cause"]), subject), basis
        )


def _of_spans(spans: Sequence[Row]) -> Iterator[Row]:
    """The factors of one sentence. Its last words say whether it is a forecast."""
    basis = _basis(spans[0], bool(_FORECAST.search(spans[-1]["text"])))
    if _sets_the_scene(spans):
        return
    for span in spans:
        if span["company"] and span["label"] != "result" and span["sign"] and span["section"] not in _BOOKS:
            yield from _factors(span, span["text"], events_of_span(span["text"]), basis)


def _sets_the_scene(spans: Sequence[Row]) -> bool:
    """Whether a sentence is about the economy or an industry, though the tagger took it for the company's own."""
    text = "".join(span["text"] for span in spans)
    if _ON_THE_ECONOMY.match(text) or _ENDS_ON_OTHERS.search(text):
        return True
    if (industry := _ON_AN_INDUSTRY.search(text)) and not _OWN_RESULTS.search(text, industry.end()):
        return True
    return not any(span["label"] == "result" for span in spans) and not _OWN_BUSINESS.search(text)


def _factors(source: Row, text: str, events: Sequence[Event], basis: str) -> Iterator[Row]:
    reasons = stated_reasons(events)
    for event in credited(text, events, source["sign"]):
        about = {"sign": source["sign"], "other_event": reasons[event.label]}
        yield _row(source, event, "factor", basis) | about | {"scope": _scope(event, source, True, False)}


def _basis(source: Row, forecast: bool) -> str:
    if source["section"] == "risks":
        return "risk"
    return "outlook" if forecast or source["section"] == "outlook" else "reported"


def _row(source: Row, event: Event, side: str, basis: str, weight: float = 1.0) -> Row:
    weight *= {"reason": 0.9 if side != "factor" else 1.0, "part": 0.75}.get(event.role, 1.0)
    weight *= 0.85 if event.follows and side == "effect" else 1.0  # …客が減り、物価高も続く is often no effect
    weight *= 0.9 if event.expected or event.past else 1.0
    weight *= 0.95 if event.scope in UNLISTED else 1.0
    return source | {
        "pair_id": None,
        "side": side,
        "event": event.label,
        "thing": event.words[-1],
        "qualifiers": " ".join(event.words[:-1]),
        "direction": event.direction,
        "phase": event.phase,
        "place": event.place,
        "weight": round(weight, 3),
        "leads_on": False,
        "sign": None,
        "basis": basis,
    }


def _scope(event: Event, pair: Row, own_affairs: bool, is_effect: bool, own_cost: bool = False) -> str | None:
    """Whether anyone can mean the same event, or only the same company, or nobody: 増収 alone says too little."""
    kind = event.scope
    narrowed = any(scope_of((word,)) != "vague" for word in event.words[:-1])
    if kind in ("result", "vague", "generic") or event.direction == "flat":
        return None
    if event.phase == "before" or (event.past and not event.phase):  # 昨年の猛暑 is named to compare with
        return None
    if not narrowed and kind in ("sales", "market"):
        return None
    if not event.is_whole and not (narrowed and is_act(event.words[-1])):
        return None
    if kind == "world":
        return "public"
    if kind in ("public", "mixed", "market"):
        internal = is_effect and own_affairs and (own_cost or kind != "public")
    elif kind == "trade":
        internal = own_affairs
    elif event.direction in ("short", "glut"):
        internal = is_effect and own_affairs
    else:
        internal = own_affairs or kind == "house" or not narrowed
    return "public" if not (internal or event.own) else "company" if pair["company"] else None


def _main(side: Sequence[tuple[Event, str | None]]) -> str:
    """The label of the event that best stands for a side: one that links, is whole, and comes last."""
    if not side:
        return ""
    event, _ = max(reversed(side), key=lambda each: (each[0].role == "main", each[1] is not None, each[0].is_whole))
    return event.label
