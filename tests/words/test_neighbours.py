import numpy as np
import pytest
from gensim.models import KeyedVectors

import anchorlens


@pytest.mark.parametrize("space", ["raw", "before", "after"])
def test_neighbours_match_gensim(system, space):
    anchors = system.bundle.anchors
    expected = KeyedVectors(768)
    expected.add_vectors(anchors.words, system.into(space, anchors.vectors))
    words, cosines = zip(*anchorlens.load().neighbours("play", space=space), strict=True)
    assert list(words) == [word for word, _ in expected.most_similar("play")]
    np.testing.assert_allclose(cosines, [cosine for _, cosine in expected.most_similar("play")], atol=1e-5)
