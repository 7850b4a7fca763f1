"""The pairs that choices may be tuned on: WiC's train and dev, and pairs made from a WSD set."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from xml.etree import ElementTree

from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.datasets.probe_data import WSD
from anchorlens.datasets.wic import WIC
from anchorlens.text.usage import Usage

PAIRS_PER_WORD = 6  # of each kind, so that "be" and "say" do not decide the score


@dataclass(frozen=True)
class WsdInstance:
    """A usage with the WordNet sense keys that its annotators allowed."""

    lemma: str
    pos: str
    senses: frozenset[str]
    document: str
    usage: Usage

    def shares_a_sense(self, other: "WsdInstance") -> bool:
        return bool(self.senses & other.senses)


@cache
def tuning_pairs() -> dict[str, PairSet]:
    train_and_dev = tuple(pair for pair in WIC.load().pairs if pair.split != "test")
    return {"wic": PairSet("wic", train_and_dev), "wsd": sense_pairs(load_wsd())}


def load_wsd() -> list[WsdInstance]:
    xml_file, keys_file = WSD.files
    return read_wsd(xml_file.fetch().read_bytes(), keys_file.fetch().read_bytes())


def read_wsd(xml: bytes, keys: bytes) -> list[WsdInstance]:
    """Read the format of Raganato et al. (2017)."""
    senses = {}
    for line in keys.decode().strip().splitlines():
        instance_id, *sense_keys = line.split()
        senses[instance_id] = frozenset(sense_keys)
    instances = []
    for document in ElementTree.fromstring(xml):
        for sentence in document:
            instances += _sentence_instances(sentence, document.attrib["id"], senses)
    return instances


def _sentence_instances(
    sentence: ElementTree.Element, document: str, senses: dict[str, frozenset[str]]
) -> list[WsdInstance]:
    """A sentence is its tokens joined by spaces."""
    words = [token.text or "" for token in sentence]
    text = " ".join(words)
    instances = []
    start = 0
    for token, word in zip(sentence, words, strict=True):
        if token.tag == "instance":
            fields = token.attrib
            usage = Usage(text, start, start + len(word))
            instances.append(WsdInstance(fields["lemma"], fields["pos"], senses[fields["id"]], document, usage))
        start += len(word) + 1
    return instances


def sense_pairs(instances: Sequence[WsdInstance]) -> PairSet:
    """Usages of one word in two sentences, with as many same-sense as different-sense pairs for each word."""
    by_word = defaultdict(list)
    for instance in instances:
        by_word[instance.lemma, instance.pos].append(instance)
    rng = random.Random(0)
    pairs: list[Pair] = []
    for group in by_word.values():
        for first, second in _balanced_pairs(group, rng):
            same = first.shares_a_sense(second)
            pairs.append(Pair(first.lemma, first.usage, second.usage, same, "all", len(pairs) + 1))
    return PairSet("wsd", tuple(pairs), fit_split="all")


def _balanced_pairs(group: Sequence[WsdInstance], rng: random.Random) -> list[tuple[WsdInstance, WsdInstance]]:
    candidates = [(first, second) for first, second in combinations(group, 2) if first.usage.text != second.usage.text]
    rng.shuffle(candidates)
    same = [(first, second) for first, second in candidates if first.shares_a_sense(second)]
    different = [(first, second) for first, second in candidates if not first.shares_a_sense(second)]
    count = min(PAIRS_PER_WORD, len(same), len(different))
    return same[:count] + different[:count]
