from anchorlens.present.probes import layers_verdict
from anchorlens.teaching.figures import LayerProbe


def probe(accuracy, mix):
    return LayerProbe(accuracy=accuracy, shuffled=[0, 0], baseline=0, mix=mix, test=1)


def test_disagreement_with_the_textbook_is_said():
    low = probe([1, 0], [1, 0])
    high = probe([0, 1], [0, 1])
    assert "That agrees" in layers_verdict(pos=low, sense=high)
    assert "only partly" in layers_verdict(pos=low, sense=probe([0, 1], [1, 0]))
    assert "**disagrees**" in layers_verdict(pos=high, sense=low)
