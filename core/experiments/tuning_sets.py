"""The data that choices may be tuned on, besides WiC's train and dev: a WSD set and WordSim-353."""

import random
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from xml.etree import ElementTree

from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.datasets.probe_data import WSD
from anchorlens.text.usage import Usage

PAIRS_A_WORD = 6  # of each kind, so that "be" and "say" do not decide the score


@dataclass(frozen=True)
class Instance:
    """A usage with the WordNet sense keys that its annotators allowed."""

    lemma: str
    pos: str
    senses: frozenset[str]
    document: str
    usage: Usage


def read_wsd(xml: bytes, keys: bytes) -> list[Instance]:
    """Read the format of Raganato et al. (2017). A sentence is its tokens joined by spaces."""
    senses = {name: frozenset(found) for name, *found in map(str.split, keys.decode().strip().splitlines())}
    instances = []
    for document in ElementTree.fromstring(xml):
        for sentence in document:
            words, start = [token.text or "" for token in sentence], 0
            for token, word in zip(sentence, words, strict=True):
                if token.tag == "instance":
                    about, usage = token.attrib, Usage(" ".join(words), start, start + len(word))
                    instances.append(
                        Instance(about["lemma"], about["pos"], senses[about["id"]], document.attrib["id"], usage)
                    )
                start += len(word) + 1
    return instances


def load_wsd() -> list[Instance]:
    return read_wsd(*(file.fetch().read_bytes() for file in WSD.files))


def sense_pairs(instances: list[Instance]) -> PairSet:
    """Usages of one word in two sentences, with as many same-sense as different-sense pairs for each word."""
    by_word, chosen, rng = defaultdict(list), [], random.Random(0)
    for instance in instances:
        by_word[instance.lemma, instance.pos].append(instance)
    for group in by_word.values():
        pairs = [(a, b) for a, b in combinations(group, 2) if a.usage.text != b.usage.text]
        rng.shuffle(pairs)
        kinds = [[(a, b) for a, b in pairs if bool(a.senses & b.senses) == same] for same in (True, False)]
        chosen += [pair for kind in kinds for pair in kind[: min(PAIRS_A_WORD, *map(len, kinds))]]
    made = (Pair(a.lemma, a.usage, b.usage, bool(a.senses & b.senses), "all", n) for n, (a, b) in enumerate(chosen, 1))
    return PairSet("wsd", tuple(made), fit_split="all")
