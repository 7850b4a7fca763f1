"""The labelled text that the probes and the recipe search use: word senses, and parts of speech."""

from anchorlens.datasets.downloads import GITHUB, DataFile, Dataset

_WSD = f"{GITHUB}/HSLCY/GlossBERT/64d282d5bae75064fc1a0b35fae8b250538411ec/Evaluation_Datasets/ALL"
_TREEBANK = f"{GITHUB}/UniversalDependencies/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb"

WSD = Dataset(
    "wsd",
    "Five all-words WSD test sets",
    "Raganato, Camacho-Collados and Navigli 2017",
    1_664_601,
    (
        DataFile(
            "wsd/ALL.data.xml",
            "27a9da01b6d4a1e4dc7c76d15148a38eaa56cc0df371cae4416d04e541b6fe36",
            (f"{_WSD}/ALL.data.xml",),
        ),
        DataFile(
            "wsd/ALL.gold.key.txt",
            "0bf2ffc38f572587c72b59ea928da676423b99b5a54bd1a83eb4848b517d3170",
            (f"{_WSD}/ALL.gold.key.txt",),
        ),
    ),
)

TREEBANK = Dataset(
    "ud-ewt",
    "The English Web Treebank, dev and test",
    "Universal Dependencies, CC BY-SA 4.0",
    3_610_060,
    (
        DataFile(
            "ud-ewt/en_ewt-ud-dev.conllu",
            "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6",
            (f"{_TREEBANK}/en_ewt-ud-dev.conllu",),
        ),
        DataFile(
            "ud-ewt/en_ewt-ud-test.conllu",
            "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd",
            (f"{_TREEBANK}/en_ewt-ud-test.conllu",),
        ),
    ),
)
