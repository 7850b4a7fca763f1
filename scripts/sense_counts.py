"""Write assets/wordnet/senses.tsv.gz from the folder of WordNet 3.0's index files, such as Debian's wordnet-base."""

import gzip
import sys
from collections import defaultdict
from pathlib import Path

from anchorlens.datasets.wordnet import PARTS
from anchorlens.io.paths import assets_folder

counts: dict[str, list[int]] = defaultdict(lambda: [0] * len(PARTS))
for column, name in enumerate(("noun", "verb", "adj", "adv")):
    for line in Path(sys.argv[1], f"index.{name}").read_text(encoding="ascii").splitlines():
        fields = line.split()
        is_licence = line.startswith(" ")
        if not is_licence and "_" not in fields[0]:
            counts[fields[0]][column] = int(fields[2])
rows = ["\t".join(["word", *PARTS])]
for word, senses in sorted(counts.items()):
    rows.append("\t".join([word, *map(str, senses)]))
(assets_folder() / "wordnet" / "senses.tsv.gz").write_bytes(gzip.compress("\n".join(rows).encode(), mtime=0))
