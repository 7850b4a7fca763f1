"""The five all-words test sets for word sense disambiguation, in the format of Raganato et al. (2017)."""

from dataclasses import dataclass
from xml.etree import ElementTree

from anchorlens.datasets.corpora import WSD
from anchorlens.text.usage import Usage


@dataclass(frozen=True)
class WsdInstance:
    """A usage with the WordNet sense keys that its annotators allowed."""

    lemma: str
    pos: str
    senses: frozenset[str]
    document: str
    usage: Usage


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
