"""The parts of a saved page that need scoring, clustering or the user's notes first."""

from collections import Counter
from collections.abc import Sequence

from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.flips import SIDES, Flips
from anchorlens.evaluation.given_pairs import GivenPairs
from anchorlens.evaluation.study import study_pairs
from anchorlens.evaluation.system import System
from anchorlens.io.paths import workspace_folder
from anchorlens.present import report
from anchorlens.text.concordance import Concordance, Hit
from anchorlens.text.forms import in_shared_form
from anchorlens.text.usage import Usage
from anchorlens.words.meanings import Meanings
from anchorlens.words.senses import check_usage_count
from anchorlens.words.word_study import WordStudy
from anchorlens.workspace.notebook import Notebook, notebook_names


def pairs_section(flips: Flips, title: str, notebook: Notebook | None) -> str:
    if notebook is None:
        return report.pairs_section(flips, title, {}, {})
    notes = {key: [note.text for note in found] for key, found in notebook.notes().items()}
    return report.pairs_section(flips, title, notebook.tags(), notes)


def flips_section(system: System, given: GivenPairs, notebook: str | None) -> str:
    """Rated pairs have no verdicts, so those that moved furthest are listed."""
    names = notebook_names(workspace_folder()) if notebook else []
    if notebook and notebook not in names:
        raise AnchorlensError(f"There is no notebook “{notebook}”. There are: {', '.join(names) or 'none'}.")
    study = study_pairs(system, given)
    flips = Flips.of(given.pairs, {side: study.scores[side] for side in SIDES})
    title = "Pairs, by how far they moved"
    if study.thresholds_from:
        flips = flips.flipped()
        title = f"Pairs that flip, at thresholds fitted on {study.thresholds_from}"
    return pairs_section(flips.most_moved_first(), title, Notebook(workspace_folder(), notebook) if notebook else None)


def senses_section(meanings: Meanings, usages: Sequence[Usage]) -> str:
    check_usage_count(len(usages))
    forms = Counter(usage.word for usage in in_shared_form(usages, meanings.system.language))
    study = WordStudy(meanings, Concordance(forms.most_common()[0][0], [Hit(one, None, {}) for one in usages], forms))
    return report.senses_section(study, study.found_names("after"), "after")
