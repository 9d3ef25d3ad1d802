from ingaflow.training.tagger import drills


def test_every_drill_is_a_whole_sentence_with_its_marks_in_place():
    documents = drills.draw(0, 10_000)
    assert {pair.pattern for each in documents for pair in each.pairs} == {"A", "C", "D", "adnominal", "verbal"}
    for each in documents:
        text = each.sentences[-1].text
        assert text.endswith("。")
        assert not set(text) & set("[]{} ")
        assert all(pair.cause.end == pair.clue.start for pair in each.pairs)
        assert "".join(text[factor.span.start : factor.span.end] for factor in each.factors) in ("", text)


def test_few_labels_get_few_drills():
    assert 40 < len(drills.draw(0, 50)) <= 50
    assert drills.draw(0, 0) == []
