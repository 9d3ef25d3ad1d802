import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from ingaflow.causal import extractor, lexicon
from ingaflow.causal.tagger import TaggerExtractor
from ingaflow.errors import IngaflowError
from ingaflow.records import Document, Findings, Sentence
from ingaflow.training import labels, scores

CLAUSES = (
    *(
        "暖冬の影響により、",
        "鍋つゆの出荷が減少したものの、",
        "新工場の稼働に伴う償却費の増加があり、",
        "この結果、",
        "売上高は",
    ),
    *(
        "値上げが浸透したことから、",
        "12億円(前期比3.5%増)となりました",
        "これは主に",
        "客数の回復によるものです",
        "「Cloud Box」の",
    ),
    *("ため", "、", "。", " ", "(", "」", "1,200", "😀", "が", "により"),
)


@pytest.fixture(scope="module")
def tagger():
    return extractor.load("tagger")


def document(*texts, kind="tanshin"):
    return Document("d", kind, sentences=tuple(map(Sentence, texts)))


def run(tagger, documents):
    return tagger.extract(documents, tagger.filter(documents))


def unfiltered(tagger, documents):
    return tagger.extract(documents, [[True] * len(each.sentences) for each in documents])


def pairs_of(tagger, *texts):
    return run(tagger, [document(*texts)])[0].pairs


def wording(tagger, *texts):
    def text(span):
        return span and texts[span.position][span.start : span.end]

    found = pairs_of(tagger, *texts)
    return [(pair.pattern, *map(text, (pair.subject, pair.cause, pair.clue, pair.effect))) for pair in found]


def jumbles(count):
    draw = random.Random(0)

    def sentence():
        return "".join(draw.choices(CLAUSES, k=draw.choice([0, 1, 2, 3, 5, 9, 20])))

    return [
        document(*(sentence() for _ in range(draw.randrange(4))), kind=draw.choice(["tanshin", "news"]))
        for _ in range(count)
    ]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            ["暖冬の影響により、鍋つゆの出荷が減少しました。"],
            ("A", None, "暖冬の影響", "により", "鍋つゆの出荷が減少しました"),
        ),
        (
            ["経常利益は、燃料費が上昇したことから、4億円(前期比9.1%減)となりました。"],
            ("B", "経常利益は", "燃料費が上昇した", "ことから", "4億円(前期比9.1%減)となりました"),
        ),
        (
            ["営業利益の減少は、広告費の増加によるものです。"],
            ("C", None, "広告費の増加", "によるものです", "営業利益の減少"),
        ),
        (
            ["流動負債は3億円減少しました。", "これは主に買掛金の減少によるものです。"],
            ("D", None, "買掛金の減少", "によるものです", "流動負債は3億円減少しました"),
        ),
        (
            ["海外向けの包装機の販売が好調に推移しました。", "この結果、売上高は前期を上回りました。"],
            ("E", None, "海外向けの包装機の販売が好調に推移しました", "この結果", "売上高は前期を上回りました"),
        ),
        (["台風による客数の減少がありました。"], ("adnominal", None, "台風", "による", "客数の減少")),
        (["燃料価格の高騰が利益を圧迫しました。"], ("verbal", None, "燃料価格の高騰", "が", "利益を圧迫しました")),
        (["純利益は落ち込んだ。", "原油高のためだ。"], ("D", None, "原油高", "のためだ", "純利益は落ち込んだ")),
    ],
)
def test_each_shape_has_its_spans(tagger, texts, expected):
    assert wording(tagger, *texts) == [expected]


def test_an_effect_stops_before_a_concession(tagger):
    found = wording(tagger, "少雪の影響により、除雪機の販売が減少したものの、全社では増益となりました。")
    assert [effect for *_, effect in found] == ["除雪機の販売が減少した"]


def test_two_statements_in_a_sentence_are_two_pairs(tagger):
    found = wording(tagger, "不漁により缶詰の生産が減り、また原油高により、物流費も増加しました。")
    assert [(cause, effect) for _, _, cause, _, effect in found] == [
        ("不漁", "缶詰の生産が減り"),
        ("原油高", "物流費も増加しました"),
    ]


def test_a_pair_nests_in_the_cause_of_another(tagger):
    found = wording(tagger, "冷夏により客数が減少したことから、減収となりました。")
    assert [cause for _, _, cause, _, _ in found] == ["冷夏", "冷夏により客数が減少した"]


@pytest.mark.parametrize(
    "text",
    [
        "投資活動によるキャッシュ・フローは2億円の支出となりました。",
        "品質の向上を図るため、検査装置を導入しました。",
        "ためです。",
        "これは主に買掛金の減少によるものです。",
        "この結果、増収となりました。",
    ],
)
def test_names_purposes_and_first_sentences_that_point_back_hold_no_pair(tagger, text):
    assert unfiltered(tagger, [document(text)])[0].pairs == ()


def test_the_previous_sentence_is_no_cause_unless_the_clue_points_back(tagger):
    found = pairs_of(tagger, "新しい遊具を導入しました。", "長雨により、入場者数が減少しました。")
    assert [pair.cause.position for pair in found] == [1]


@pytest.mark.parametrize(
    ("text", "sign", "modality"),
    [
        ("原油高により、物流費が増加しました。", "-", "actual"),
        ("配送網の見直しにより、物流費が減少しました。", "+", "actual"),
        ("不採算店の閉鎖により、営業損失は縮小しました。", "+", "actual"),
        ("値上げの影響で、客数が伸びない。", "-", "actual"),
        ("新工場の稼働により、来期は増収を見込んでおります。", "+", "outlook"),
        ("総資産は、売掛金の増加により、3億円増加しました。", "", "actual"),
    ],
)
def test_sign_and_modality_follow_the_meaning(tagger, text, sign, modality):
    assert [(pair.sign, pair.modality) for pair in pairs_of(tagger, text)] == [(sign, modality)]


def test_a_factor_sentence_is_cut_into_signed_spans(tagger):
    parts = [
        "製麺事業は、外食向けの販売が伸びたものの、",
        "賃上げにより人件費が増加したことから、",
        "営業利益は3億円(前期比20.0%減)となりました。",
    ]
    text = "".join(parts)
    found = run(tagger, [document(text)])[0].factors
    assert [text[each.span.start : each.span.end] for each in found] == parts
    assert [each.label for each in found] == ["positive", "negative", "result"]
    assert found[0].polarity > 0 > found[1].polarity
    assert (found[2].metric, found[2].amount_yen, found[2].polarity) == ("営業利益", 300_000_000, -0.5)
    assert run(tagger, [document(text, kind="news")])[0].factors == ()


def test_western_stops_give_the_same_findings(tagger):
    texts = ["新店の寄与により、売上高は1,250百万円(前期比2.5%増)となりました。", "この結果、増益となりました。"]
    western = [text.replace("、", ",").replace("。", ".") for text in texts]
    usual, other = run(tagger, [document(*texts), document(*western)])
    assert usual.pairs
    assert usual == other


def test_spaces_between_latin_words_move_no_offset(tagger):
    found = wording(tagger, "Smart Lock Pro の拡販により、Home Kit部門は増収となりました。")
    assert [(cause, effect) for _, _, cause, _, effect in found] == [
        ("Smart Lock Pro の拡販", "Home Kit部門は増収となりました")
    ]


def test_spans_are_well_formed_on_any_text(tagger):
    documents = jumbles(400)
    findings = unfiltered(tagger, documents)
    assert sum(len(each.pairs) for each in findings) > 100
    for each, found in zip(documents, findings, strict=True):
        assert len({(pair.cause, pair.effect) for pair in found.pairs}) == len(found.pairs)
        for pair in found.pairs:
            for span in filter(None, (pair.cause, pair.clue, pair.effect, pair.subject)):
                assert span.position >= 0
                assert 0 <= span.start < span.end <= len(each.sentences[span.position].text)
            first, second = sorted((pair.cause, pair.effect))
            assert first.position < second.position or first.end <= second.start
            assert pair.confidence == round(pair.confidence, 2) <= 1
        for position in {factor.span.position for factor in found.factors}:
            spans = [factor.span for factor in found.factors if factor.span.position == position]
            assert (spans[0].start, spans[-1].end) == (0, len(each.sentences[position].text))
            assert all(one.start < one.end == other.start < other.end for one, other in pairwise(spans))


def test_a_document_has_the_same_findings_in_any_batch(tagger):
    documents = jumbles(300)
    alone = [run(tagger, [each])[0] for each in documents]
    assert run(tagger, documents) == alone
    assert run(tagger, documents[::-1] * 3)[:300] == alone[::-1]


def test_the_evidence_is_the_same_to_the_last_bit_in_any_batch(tagger):
    def evidence(documents):
        chunks = tagger.read(documents, [[True] * len(each.sentences) for each in documents])
        return [values for chunk in chunks for _, _, values in chunk.candidates]

    documents = jumbles(150)
    assert evidence(documents) == [values for each in documents for values in evidence([each])]


def test_threads_can_share_a_tagger(tagger):
    documents = jumbles(60)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda each: run(tagger, [each])[0], documents)) == run(tagger, documents)


def test_a_very_long_sentence_is_read_in_pieces(tagger):
    text = "1,234売上高" * 20_000 + "、暖冬の影響により、鍋つゆの出荷が減少したものの" * 200
    (found,) = run(tagger, [document(text, "台風により、客数が減少しました。")])
    *long, last = found.pairs
    assert {text[pair.clue.start : pair.clue.end] for pair in long} == {"により"}
    assert last.position == 1


def test_nothing_in_gives_nothing_out(tagger):
    assert run(tagger, []) == []
    assert unfiltered(tagger, [document(), document("", " ")]) == [Findings()] * 2


def test_a_sentence_that_was_not_kept_gives_nothing(tagger):
    assert tagger.extract([document("台風により、客数が減少しました。")], [[False]]) == [Findings()]


def test_the_filter_lets_through_what_an_adopted_lexicon_names(tagger, tmp_path):
    documents = [document("本資料は別紙を含みます。", "台風により、客数が減少しました。")]
    lexicon.adopt([lexicon.Entry("別紙を", "clue", "user")], None, tmp_path)
    assert tagger.filter(documents) == [[False, True]]
    assert TaggerExtractor(tmp_path).filter(documents) == [[True, True]]


def test_a_model_folder_with_missing_files_is_refused(tmp_path):
    (tmp_path / "tagger").mkdir()
    with pytest.raises(IngaflowError, match=r"lacks trunk\.onnx"):
        TaggerExtractor(tmp_path)


def test_extracting_needs_no_pytorch():
    program = (
        "import sys; from ingaflow.causal.extractor import load; from ingaflow.records import *;"
        "load('tagger').extract([Document('d', sentences=(Sentence('円安で増益'),))], [[True]]);"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_the_shipped_model_keeps_its_accuracy(tagger, shared):
    documents = labels.read(shared / "labels" / "dev.jsonl")
    filings = scores.score(documents, run(tagger, documents))["filings"]
    assert filings.tight.f > 0.82


def test_a_prefix_that_only_names_the_movement_points_to_the_previous_sentence(tagger):
    texts = (
        "固定資産は52億10百万円となりました。",
        "増加の主な要因は、新工場の完成で建物が3億円増加したことによるものです。",
    )
    (found,) = run(tagger, [document(*texts)])
    assert (found.pairs[-1].pattern, found.pairs[-1].effect.position) == ("D", 0)
