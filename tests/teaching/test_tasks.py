"""The six readers, on files written here in each dataset's format, and on the public files."""

import json

import pytest

from anchorlens.teaching import task_data as readers
from anchorlens.teaching.task_data import TASKS
from support import run_json


def shown(examples):
    return [(*(span.marked for span in example.spans), example.label) for example in examples]


def table(*rows):
    return "\n".join(row if row.startswith("#") else row.replace(" | ", "\t") for row in rows) + "\n"


def test_a_question_meets_its_answer_and_another_questions():
    questions = [("Who?", "Ada", 0), ("When?", "1843", 13)]
    qas = [{"question": q, "answers": [{"text": text, "answer_start": start}]} for q, text, start in questions]
    article = {"title": "A", "paragraphs": [{"context": "Ada wrote in 1843.", "qas": qas}]}
    assert shown(readers.read_questions(json.dumps({"data": [article]})).train)[:2] == [
        ("[Who?]", "[Ada] wrote in 1843.", "answer"),
        ("[Who?]", "Ada wrote in [1843].", "not the answer"),
    ]


def test_each_predicate_has_its_own_arguments():
    middle = " | _" * 9
    rows = [f"1 | Ada{middle} | ARG0 | ARG0", f"2 | sang{middle} | V | _", f"2.1 | sang{middle}"]
    content = table("# newdoc id = a", *rows, f"3 | smiling{middle} | ARGM-MNR | V")
    assert shown(readers.read_roles(content, content).test) == [
        ("Ada [sang] smiling", "[Ada] sang smiling", "ARG0"),
        ("Ada [sang] smiling", "Ada sang [smiling]", "ARGM-MNR"),
        ("Ada sang [smiling]", "[Ada] sang smiling", "ARG0"),
    ]


def test_a_name_runs_to_its_last_word():
    content = table("1 | Ada | B-PER", "2 | left | O", "3 | New | B-LOC", "4 | York | I-LOC")
    assert shown(readers.read_entities(content, content).test) == [
        ("[Ada] left New York", "PER"),
        ("Ada left [New York]", "LOC"),
    ]


def test_a_pronoun_meets_both_names():
    content = table("header", 'x | "Ada told Eve her news | her | 14 | Ada | 1 | TRUE | Eve | 10 | FALSE | url')
    assert shown(readers.read_coreference(content, content, content).test) == [
        ('"Ada told Eve [her] news', '"[Ada] told Eve her news', "same person"),
        ('"Ada told Eve [her] news', '"Ada told [Eve] her news', "someone else"),
    ]


@pytest.mark.parametrize("name", TASKS)
def test_no_source_is_in_two_splits_of_the_public_files(public_data, name):
    splits = TASKS[name].load()
    train, dev, test = ({example.source for example in split} for split in splits)
    assert min(map(len, splits)) > 50
    assert not train & dev
    assert not (train | dev) & test


def test_data_verifies_all_six(public_data, capsys):
    assert run_json(capsys, "data", "tasks")["datasets"] == dict.fromkeys(TASKS, "verified")
    assert sum(file.path.stat().st_size for file in TASKS["roles"].files) == TASKS["roles"].download_bytes
