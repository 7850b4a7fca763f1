"""Word study's results as tables, for the lens and the commands alike."""

from collections.abc import Sequence

import pandas as pd

from anchorlens.text.usage import Usage
from anchorlens.words.embedding import NamedUsages
from anchorlens.words.meanings import Meanings
from anchorlens.words.senses import SenseTree, check_usage_count, sense_names, typicality


def senses_table(
    meanings: Meanings, usages: Sequence[Usage], count: int | None = None, space: str = "after"
) -> pd.DataFrame:
    """A row for each usage, in order: usage, sense, name, typicality and definition."""
    check_usage_count(len(usages))
    raw = meanings.vectors(usages)
    tree = SenseTree(meanings.system, raw, space)
    senses = tree.senses(count)
    names = sense_names(meanings, meanings.definitions(usages), usages, raw, senses, space)
    return pd.DataFrame(
        {
            "usage": [usage.marked for usage in usages],
            "sense": senses,
            "name": [names[sense].name for sense in senses],
            "typicality": typicality(tree.vectors, senses.tolist()),
            "definition": [names[sense].definition for sense in senses],
        }
    )


def tags_table(meanings: Meanings, named: NamedUsages, space: str) -> pd.DataFrame:
    """A word that the dictionary lacks has no sense."""
    rows = []
    for usage, (entry, similarity, _) in zip(named.usages, meanings.tags(named, [space])[space], strict=True):
        rows.append((usage.marked, entry and entry.sense, entry and entry.definition, similarity))
    return pd.DataFrame(rows, columns=["usage", "sense", "definition", "similarity"])


def with_own_columns(table: pd.DataFrame, named: NamedUsages, given: object = None) -> pd.DataFrame:
    """Followed by the input's other columns. A DataFrame's keep their types."""
    own = pd.DataFrame([row.fields for row in named.passages])
    if isinstance(given, pd.DataFrame) and len(given) == len(table):
        own = given.loc[:, given.columns.astype(str).isin(own.columns)].reset_index(drop=True)
    return pd.concat([table, own.rename(columns=lambda name: f"own_{name}" if name in table else name)], axis=1)
