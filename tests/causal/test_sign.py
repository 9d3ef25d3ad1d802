import pytest

from ingaflow.causal.sign import effect_sign


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("乾麺の出荷が伸びました", "+"),
        ("来店客数は減少しました", "-"),
        ("物流費が増加しました", "-"),
        ("売上原価が減少しました", "+"),
        ("営業損失は縮小しました", "+"),
        ("赤字幅が拡大しました", "-"),
        ("減損損失を計上しました", "-"),
        ("経常利益は7億円(前期比4.0%減)となりました", "-"),
        ("売上高は42億円(前期比103.5%)となりました", "+"),
        ("営業利益は2億円(前期は営業損失1億円)となりました", "+"),
        ("営業損失は3億円(前期は営業損失8億円)となりました", "+"),
        ("営業損失は9億円(前期は営業損失8億円)となりました", "-"),
        ("営業損益は4億円改善し、1億円の損失となりました", "+"),
    ],
)
def test_the_sign_follows_what_moves_and_which_way(text, sign):
    assert effect_sign(text) == sign


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("客単価が上がらない", "-"),
        ("需要の回復には至っておりません", "-"),
        ("採算は悪くない", "+"),
        ("受注の減少に歯止めがかかりました", "+"),
        ("客足は戻るのではないか", "+"),
    ],
)
def test_denial_and_ending_turn_the_sign(text, sign):
    assert effect_sign(text) == sign


@pytest.mark.parametrize(
    "text",
    [
        "",
        "総資産は12億円増加しました",
        "借入金が減少しました",
        "売上高は横ばいでした",
        "本社を移転しました",
        "消費税率の改定",
    ],
)
def test_what_is_neither_good_nor_bad_has_no_sign(text):
    assert effect_sign(text) == ""
