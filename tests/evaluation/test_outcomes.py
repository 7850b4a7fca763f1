from support.planted import planted_flips


def test_a_flip_is_put_down_to_the_pair_the_threshold_or_both():
    flips = planted_flips([True, True, False, None], [0.7, 0.55, 0.65, 0.4], [0.4, 0.56, 0.55, 0.45], (0.5, 0.6))
    assert [flips.cause(row) for row in range(4)] == ["the pair moved", "the threshold moved", "both moved", None]
    assert [flips.outcome(row) for row in range(4)] == ["broken", "broken", "fixed", "not flipped"]
    assert (flips.accuracy("before"), flips.accuracy("after")) == (2 / 3, 1 / 3)


def test_rated_pairs_gain_by_rank():
    flips = planted_flips([1.0, 2.0, 3.0, 4.0, None], [0.9, 0.1, 0.2, 0.3, 0], [0.1, 0.2, 0.9, 0.8, 0])
    assert flips.changes.gains[:4].tolist() == [75, 25, 0, 0]
    assert flips.with_outcome("gained").most_moved_first().rows.tolist() == [0, 1]
