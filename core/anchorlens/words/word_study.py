"""One word's sample of usages: its map, its senses as found and as corrected, and their shares by group."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from anchorlens.bundle.maps import aligned
from anchorlens.evaluation.flips import SIDES
from anchorlens.evaluation.system import System
from anchorlens.io.spreadsheet import as_csv
from anchorlens.statistics import Bootstrap, Estimate
from anchorlens.text.concordance import Concordance
from anchorlens.text.dates import are_dates, periods_of
from anchorlens.text.forms import lemma_of
from anchorlens.text.words import in_natural_order, spelled_alike
from anchorlens.vectors import principal_axes, top_k, unit
from anchorlens.words.change import Change, Group, measure_change
from anchorlens.words.meanings import Meanings, nearest_anchors
from anchorlens.words.neighbours import Neighbour, Neighbourhood
from anchorlens.words.senses import SenseTree, sense_names, typicality

SHOWN_ANCHORS = 6


@dataclass(frozen=True)
class Sense:
    """`rows` are its usages' places in the sample, the most typical first. Its `definition` may be empty."""

    name: str
    rows: list[int]
    definition: str
    anchors: list[Neighbour]


@dataclass(frozen=True)
class Groups:
    """Each usage's group, or "" for none. `starts` has the groups in order, each with its year if they are periods."""

    of_usage: list[str]
    starts: dict[str, float | None]

    @property
    def are_periods(self) -> bool:
        return any(self.starts.values())


class WordStudy:
    """A list of `names` gives each usage's sense."""

    def __init__(self, meanings: Meanings, concordance: Concordance) -> None:
        self.meanings = meanings
        self.system = system = meanings.system
        self.concordance = concordance
        self.usages = concordance.usages
        self.raw = raw = meanings.vectors(self.usages)
        self._definitions = meanings.definitions(self.usages)
        self.trees = {side: SenseTree(system, raw, side) for side in SIDES}
        self.places = principal_planes(system, raw)

    @cached_property
    def digest(self) -> str:
        """Changes with the sample, and so with what a row number means."""
        return hashlib.sha256("".join(usage.key for usage in self.usages).encode()).hexdigest()[:6]

    def found_names(self, space: str, count: int | None = None) -> list[str]:
        senses = self.trees[space].senses(count)
        names = sense_names(self.meanings, self._definitions, self.usages, self.raw, senses, space)
        return [names[sense].name for sense in senses]

    def corrected_names(self, space: str, kept: Mapping[str, str]) -> list[str]:
        """`kept` has the user's names by usage key. Another takes the nearest in its cluster, or any near one."""
        tree = self.trees[space]
        given = np.array(spelled_alike(kept.get(usage.key, "") for usage in self.usages))
        own_names = sorted(set(given.tolist()) - {""})
        means = np.array([tree.vectors[given == name].mean(axis=0) for name in own_names])
        cosines = tree.vectors @ means.T

        names = self.found_names(space)
        clusters = tree.senses()
        in_cluster = {cluster: np.isin(own_names, given[clusters == cluster]) for cluster in set(clusters)}
        for row, name in enumerate(given.tolist()):
            if name:
                names[row] = name
            elif in_cluster[clusters[row]].any():
                names[row] = own_names[np.where(in_cluster[clusters[row]], cosines[row], -np.inf).argmax()]
            elif cosines[row].max() >= tree.parting_cosine:
                names[row] = own_names[cosines[row].argmax()]
        return names

    def senses(self, names: Sequence[str], space: str) -> list[Sense]:
        """The commonest first."""
        most_typical_first = np.argsort(-typicality(self.trees[space].vectors, names), kind="stable").tolist()
        senses = []
        for name, _ in Counter(names).most_common():
            rows = [row for row in most_typical_first if names[row] == name]
            anchors = nearest_anchors(self.system, self.usages, self.raw[rows], space, SHOWN_ANCHORS)
            found = self.meanings.name([self.usages[row] for row in rows], self.raw[rows], space, self._definitions)
            senses.append(Sense(name, rows, found.definition, anchors))
        return senses

    @property
    def has_anchor(self) -> bool:
        word = self.concordance.word.strip('"“”').partition("|")[0]
        spellings = (word, self.system.language.lower(word), word.capitalize(), lemma_of(word, self.system.language))
        return any(spelling in self.system.bundle.anchors.rows for spelling in spellings)

    def own_anchor(self) -> Neighbourhood:
        """The neighbours of an anchor made from these usages, as any anchor is: their mean."""
        return Neighbourhood(*(nearest_anchors(self.system, self.usages, self.raw, side, 10) for side in SIDES))

    def most_alike(self, row: int, space: str, k: int) -> list[int]:
        vectors = self.trees[space].vectors
        return [other for other in top_k(vectors @ vectors[row], k + 1).tolist() if other != row][:k]

    def groups(self, grouping: str) -> Groups:
        """By a column's values or, if they are dates, by period."""
        values = self.concordance.column(grouping)
        if not are_dates(values):
            return Groups(values, dict.fromkeys(in_natural_order(set(values) - {""})))
        periods = periods_of(values)
        starts = {period.title: period.start for period in sorted(filter(None, periods))}
        return Groups([period.title if period else "" for period in periods], dict(starts))

    def shares(self, names: Sequence[str], groups: Groups) -> dict[str, list[Estimate]]:
        """Each sense's share of each group. The intervals draw whole documents."""
        bootstrap = Bootstrap([repr(hit.document) for hit in self.concordance.hits])
        members = [np.flatnonzero(np.array(groups.of_usage) == group) for group in groups.starts]
        shares = {}
        for name, _ in Counter(names).most_common():
            has_sense = np.array(names) == name
            shares[name] = [replace(bootstrap.mean(has_sense, rows), step=1 / len(rows)).estimate() for rows in members]
        return shares

    def change(self, grouping: str, first: str, second: str, space: str) -> Change:
        """Between two of a grouping's groups."""
        groups = self.groups(grouping).of_usage
        sides = []
        for wanted in (first, second):
            hits = [hit for hit, group in zip(self.concordance.hits, groups, strict=True) if group == wanted]
            sides.append(Group([hit.usage for hit in hits], [hit.document for hit in hits]))
        vectors = dict(zip(self.usages, self.trees[space].vectors, strict=True))
        return measure_change(sides[0], sides[1], lambda usages: np.array([vectors[usage] for usage in usages]))

    def csv(self, names: Sequence[str], space: str, count: int | None, groups: Groups) -> str:
        """Each usage with its sense as shown, any period, the senses found in each space, and its own columns."""
        columns: dict[str, Sequence[object]] = {
            "usage": [usage.marked for usage in self.usages],
            "sense": names,
            "typicality": typicality(self.trees[space].vectors, names).round(4).tolist(),
        }
        if groups.are_periods:
            columns["period"] = groups.of_usage
        for side in SIDES:
            columns[f"found_{side}"] = self.found_names(side, count)
        for field in dict.fromkeys(field for hit in self.concordance.hits for field in hit.fields):
            columns[f"own_{field}" if field in columns else field] = self.concordance.column(field)
        return as_csv(list(columns), zip(*columns.values(), strict=True))


def principal_planes(system: System, raw: np.ndarray) -> dict[str, np.ndarray]:
    """Each space in its own principal plane, "after" turned to match "before"."""
    before = _principal_plane(system.into("before", raw))
    after = _principal_plane(system.into("after", raw))
    return {"before": before, "after": aligned(after, before)}


def _principal_plane(vectors: np.ndarray) -> np.ndarray:
    rows = unit(vectors)
    return (rows - rows.mean(axis=0)) @ principal_axes(rows, 2)


def senses_by_group(names: Sequence[str], groups: Groups) -> dict[str, Counter[str]]:
    """How many usages of each sense each group has. A usage with no group is left out."""
    counts: dict[str, Counter[str]] = {group: Counter() for group in groups.starts}
    for name, group in zip(names, groups.of_usage, strict=True):
        if group:
            counts[group][name] += 1
    return counts
