import gzip
import json
import re

from ingaflow.training import added_labels, labels
from tests.pipeline.lakes import HEAT, PLAIN, write


def test_labels_find_their_text_and_skip_what_the_reader_no_longer_gives(tmp_path):
    result = "この結果、増収となりました。"
    write(tmp_path, "news.jsonl", [{"id": "7", "text": HEAT + PLAIN + result}])
    sentences = [
        {"checksum": added_labels.checksum(HEAT), "pairs": [{"cause": [0, 5], "clue": [5, 8], "effect": [9, 25]}]},
        {"checksum": "00000000", "pairs": []},
        {
            "checksum": added_labels.checksum(result),
            "pairs": [{"cause": "previous", "clue": [0, 4], "effect": [5, 13]}],
        },
    ]
    stored = [{"document": name, "genre": "news", "sentences": sentences} for name in ("news.jsonl#7", "absent.pdf")]
    file = write(tmp_path, "labels.gz", gzip.compress("\n".join(map(json.dumps, stored)).encode()))
    (document,) = map(labels.document, added_labels.resolve(tmp_path, file))
    assert [sentence.text for sentence in document.sentences] == [HEAT]
    assert document.pairs[0].cause == (0, 0, 5)


def test_the_shipped_labels_hold_no_text():
    with gzip.open(added_labels.FILE, "rt", encoding="utf-8") as lines:
        sentences = [json.dumps(json.loads(line)["sentences"], ensure_ascii=False) for line in lines]
    assert sentences and not re.search(r"[^\x00-\x7f]", "".join(sentences))
