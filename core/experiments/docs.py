"""Keeping the docs' figures current. Each generated block stands between `<!-- name -->` and `<!-- end -->`."""

import re

from anchorlens.io.paths import app_folder
from anchorlens.present import claims, elmo_wording, probes, result_tables
from anchorlens.present.published import DIFFERENCES
from anchorlens.present.results import MAIN, Row, after, layout, number, shipped, verdict
from anchorlens.teaching.figures import shipped_bilm, shipped_probes, shipped_tasks

_BLOCK = re.compile(r"<!-- ([^>\n]+) -->\n.*?<!-- end -->", re.DOTALL)


def write_docs() -> None:
    shipped.cache_clear()
    for path in (app_folder() / "README.md", *app_folder().glob("docs/*.md")):
        path.write_text(fill_blocks(path.read_text(encoding="utf-8")), encoding="utf-8")


def fill_blocks(document: str) -> str:
    blocks = _blocks()
    return _BLOCK.sub(lambda block: f"<!-- {block[1]} -->\n{blocks[block[1]]}\n<!-- end -->", document)


def _blocks() -> dict[str, str]:
    findings = claims.judge_claims(shipped())
    scores = {name: Row(name, after()) for name in ("roberta-base", MAIN, "bert-large-cased", "modernbert-base")}
    bilm = shipped_bilm()
    probed = shipped_probes()
    echo = number(Row("echo/smollm2-135m", "twice", "once"), "auc")
    about_bilm = (elmo_wording.size_sentence, elmo_wording.perplexity_verdict, elmo_wording.senses_verdict)
    return {
        "headline": f"Against centred vectors, {MAIN} with the SGNS guide is {verdict(Row(MAIN, after(), 'before'))}.",
        "claims": "\n".join(f"{place}. {one.claim}: **{one.verdict}**." for place, one in enumerate(findings, 1)),
        "scores": layout("", scores, "After the paper's transform with SGNS, as `evaluate` gives them.").markdown(),
        "gains": result_tables.models_table().markdown(),
        "blended": result_tables.blended_table().markdown(),
        "echo": f"For SmolLM2-135M, an echo changes the AUC of centred vectors on WiC dev by {echo}.",
        "languages": result_tables.languages_table().markdown(),
        "dwug": result_tables.dwug_table().markdown(),
        "tagging": result_tables.tagging_table().markdown(),
        "differences": "\n".join(f"- {line}" for line in DIFFERENCES),
        "small elmo": " ".join(sentence(bilm) for sentence in about_bilm),
        "six tasks": elmo_wording.summary(shipped_tasks()),
        "probes": probes.layers_verdict(probed.pos, probed.sense),
    }
