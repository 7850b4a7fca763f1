import numpy as np

from anchorlens.bundle.reading import open_bundle
from anchorlens.datasets.starter import starter_pairs
from anchorlens.datasets.wordnet import sense_count
from anchorlens.evaluation.slices import slice_masks


def test_each_facet_puts_every_pair_in_one_slice():
    bundle, pairs = open_bundle("roberta-base"), starter_pairs()
    slices = slice_masks(pairs, bundle.anchors, bundle.scores("starter").subword_counts)
    for facet in ("Frequency", "WordNet senses", "Word form", "Subwords", "Sentence length"):
        assert (sum(held for name, held in slices.items() if name.startswith(facet)) == 1).all()
    assert "giraffe" in {pairs.pairs[row].word for row in np.flatnonzero(slices["WordNet senses: 1"])}
    assert (sense_count("bank", "noun"), sense_count("Bank"), sense_count("qwxz")) == (10, 18, 0)
