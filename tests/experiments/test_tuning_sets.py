from experiments.tuning_sets import read_wsd, sense_pairs, tuning_pairs


def test_tuning_never_sees_wics_test_split(public_data):
    assert tuning_pairs()["wic"].splits == ["train", "dev"]
    assert tuning_pairs()["wsd"].same.mean() == 0.5


def test_wsd_instances_become_balanced_pairs():
    sentences = "".join(
        f'<sentence><wf>word{n}</wf><instance id="t{n}" lemma="bank" pos="NOUN">banks</instance></sentence>'
        for n in range(3)
    )
    instances = read_wsd(f'<corpus><text id="d">{sentences}</text></corpus>'.encode(), b"t0 a b\nt1 b\nt2 c\n")
    same, different = sense_pairs(instances).pairs
    assert (same.first.marked, same.second.marked, same.label) == ("word0 [banks]", "word1 [banks]", True)
    assert (different.second.marked, different.label) == ("word2 [banks]", False)
