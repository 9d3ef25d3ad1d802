import json
from datetime import date, timedelta

import pytest

from ingaflow.sources.edinet import Edinet, RefusedKey
from ingaflow.sources.progress import Progress
from tests.sources.servers import Network, arrivals, names

HOST, KEY = "edinet.invalid", "hush0123"
TODAY = date(2025, 9, 1)
JUNE = date(2025, 6, 20)


def row(identifier, **fields):
    flags = {"withdrawalStatus": "0", "disclosureStatus": "0", "xbrlFlag": "1", "pdfFlag": "1", "legalStatus": "1"}
    report = {"secCode": "999A0", "ordinanceCode": "010", "docTypeCode": "120", "submitDateTime": "2025-06-20 15:04"}
    return {"docID": identifier, **report, **flags, **fields}


def service(days, answers=()):
    def listing(path):
        rows = days.get(path.partition("date=")[2][:10], [])
        return json.dumps({"metadata": {"status": "200"}, "results": rows})

    def document(path):
        return (b"PK" if "type=1" in path else b"%PDF-") + path.partition("?")[0].encode()

    return Network({HOST: {"/v2/documents.json": listing, "*": document, **dict(answers)}})


def collect(network, lake, since=JUNE, until=JUNE, codes=(), today=TODAY):
    network[HOST].hits.clear()
    progress = Progress(lake)
    client = Edinet(network.fetcher(), progress, f"https://{HOST}/v2", KEY, codes, today)
    outcome = client.collect(since, until, timedelta(days=7), True)
    progress.save()
    return outcome


def test_companies_reports_are_taken_and_other_rows_are_not(lake):
    rows = [
        {"docID": "S1000001", "withdrawalStatus": "2", "secCode": None},
        row("S1000002"),
        row("S1000003", docTypeCode="160"),
        row("S1000004", docTypeCode="130", parentDocID="S1000002", xbrlFlag="0"),
        row("S1000005", ordinanceCode="030"),
        row("S1000006", docTypeCode="180"),
        row("S1000007", secCode=None),
        {"seqNumber": 8, "docID": "S1000008", "legalStatus": "0"},
        row("../escape"),
    ]
    assert collect(service({"2025-06-20": rows}), lake).status == "ok"
    facts = {arrival["name"]: arrival["facts"] for arrival in arrivals(lake)}
    assert {name: said["kind"] for name, said in facts.items()} == {
        "S1000002.zip": "annual_report",
        "S1000003.zip": "interim_report",
        "S1000004.pdf": "correction",
    }
    assert facts["S1000004.pdf"]["corrects"] == facts["S1000002.zip"]["source_id"]
    assert facts["S1000002.zip"]["published_at"] == "2025-06-20 15:04:00+09:00"


def test_a_settled_day_is_listed_again_only_when_more_companies_are_wanted(lake):
    network = service({"2025-06-20": [row("S1000001"), row("S1000002", secCode="99910")]})
    assert collect(network, lake, codes=["999A"]).documents == 1
    collect(network, lake, codes=["999A"])
    assert network[HOST].paths == []
    assert collect(network, lake, codes=["999A", "9991"]).documents == 1
    assert len(network[HOST].paths) == 2


def test_a_withdrawal_marks_the_stored_report_and_keeps_its_facts(lake):
    notice = {"docID": "S1000009", "withdrawalStatus": "1", "parentDocID": "S1000001"}
    collect(service({"2025-06-20": [row("S1000001")], "2025-06-21": [notice]}), lake, until=JUNE + timedelta(days=1))
    stored, withdrawn = arrivals(lake)
    assert (withdrawn["sha256"], withdrawn["origin"]) == (stored["sha256"], stored["origin"])
    assert withdrawn["facts"] == {**stored["facts"], "withdrawn": True}


def test_a_report_that_was_hidden_and_shown_again_stands_in_any_order_of_days(lake):
    events = {"2025-06-20": "0", "2025-06-25": "3", "2025-06-22": "1"}
    network = service({day: [row("S1000001", disclosureStatus=status)] for day, status in events.items()})
    for day in map(date.fromisoformat, events):
        collect(network, lake, day, day)
    assert "withdrawn" not in arrivals(lake)[-1]["facts"]


@pytest.mark.parametrize("answer", ['{"StatusCode": 401, "message": "denied"}', (401, {}, "")])
@pytest.mark.parametrize("path", ["/v2/documents.json", "*"])
def test_a_refused_key_ends_the_pass(lake, path, answer):
    with pytest.raises(RefusedKey, match="401"):
        collect(service({"2025-06-20": [row("S1000001")]}, {path: answer}), lake)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (json.dumps({"metadata": {"status": "404", "message": f"Not Found for {KEY}"}}), "404 Not Found"),
        (json.dumps({"statusCode": 429, "message": "Slow down"}), "429"),
        ("<html>Sorry</html>", "maintenance"),
    ],
)
def test_an_error_sent_as_200_is_no_document_and_its_day_is_owed(lake, answer, cause):
    days = {"2025-06-20": [row("S1000001"), row("S1000002")]}
    outcome = collect(service(days, {"/v2/documents/S1000001": answer}), lake)
    assert (outcome.status, names(lake)) == ("partial", ["S1000002.zip"])
    assert cause in outcome.reason
    assert KEY not in outcome.reason
    assert collect(service(days), lake, None, None).documents == 1


def test_maintenance_is_an_outage_and_not_days_without_filings(lake):
    network = service({}, {"/v2/documents.json": "<html>Sorry</html>"})
    assert collect(network, lake, until=TODAY).status == "down"
    assert len(network[HOST].paths) == 3
    assert collect(service({"2025-07-15": [row("S1000001")]}), lake, None, None).documents == 1


def test_days_beyond_ten_years_are_a_gap_that_later_passes_still_report(lake):
    network = service({})
    collect(network, lake, date(2015, 7, 1), date(2015, 9, 2))
    assert len(network[HOST].paths) == 2
    outcome = collect(network, lake)
    assert outcome.status == "gap"
    assert "2015-07-01 to 2015-08-31" in outcome.reason


def test_the_daily_pass_makes_up_for_days_when_it_did_not_run(lake):
    network = service({"2025-07-15": [row("S1000001")]})
    collect(network, lake, None, None, today=date(2025, 7, 1))
    assert collect(network, lake, None, None).documents == 1


def test_real_rows_are_all_understood(lake, shared):
    rows = [json.loads(line) for line in (shared / "corpus/edinet/api/result_rows.jsonl").open()][:60]
    outcome = collect(service({"2025-06-20": rows}), lake)
    assert outcome.status == "ok"
    assert outcome.documents > 30
    assert all({"company_code", "published_at"} <= arrival["facts"].keys() for arrival in arrivals(lake))
