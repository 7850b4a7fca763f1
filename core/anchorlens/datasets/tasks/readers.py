"""Six thin readers, each from a public dataset's files to labelled spans."""

import json
from collections.abc import Iterator

from anchorlens.datasets.tasks.task import Example, Splits, set_aside, span_at, token_span, whole

DEV_SHARE = 0.15  # of the sources, where a dataset has no split for it
TEST_SHARE = 0.3
FIRST_ROLE_COLUMN = 11


def read_questions(content: str) -> Splits:
    """Each question meets its answer, and the answer to another question on that passage. Articles are split."""
    examples: list[Example] = []
    for article in json.loads(content)["data"]:
        for passage in article["paragraphs"]:
            examples += _question_examples(passage, article["title"])
    rest, test = set_aside(examples, TEST_SHARE)
    return Splits(*set_aside(rest, DEV_SHARE), test)


def _question_examples(passage: dict, title: str) -> Iterator[Example]:
    answers = []
    for question in passage["qas"]:
        answer = question["answers"][0]
        answers.append(span_at(passage["context"], answer["answer_start"], answer["text"]))
    for n, question in enumerate(passage["qas"]):
        right = answers[n]
        others = answers[n + 1 :] + answers[:n]
        wrong = [other for other in others if other.word not in right.word and right.word not in other.word]
        if wrong:
            asked = whole(question["question"].strip())
            yield Example((asked, right), "answer", title)
            yield Example((asked, wrong[0]), "not the answer", title)


def read_entailment(*contents: str) -> Splits:
    splits = []
    for content in contents:
        examples = []
        for number, premise, hypothesis, _, label in _rows(content)[1:]:
            examples.append(Example((whole(premise.strip()), whole(hypothesis.strip())), label.lower(), number))
        splits.append(examples)
    return Splits(*splits)


def read_roles(training: str, test: str) -> Splits:
    """A predicate, and the head word of one of its arguments."""
    return Splits(*set_aside(list(_role_examples(training)), DEV_SHARE), list(_role_examples(test)))


def _role_examples(content: str) -> Iterator[Example]:
    for document, rows in _treebank_sentences(content):
        tokens = [row[1] for row in rows]
        for column in list(zip(*rows, strict=False))[FIRST_ROLE_COLUMN:]:  # one for each predicate
            if "V" not in column:
                continue
            predicate = token_span(tokens, column.index("V"), column.index("V"))
            for n, role in enumerate(column):
                if role.startswith("ARG"):
                    yield Example((predicate, token_span(tokens, n, n)), role, document)


def read_coreference(*contents: str) -> Splits:
    """A pronoun, with each of the two names that it might mean."""
    splits = []
    for content in contents:
        examples = []
        for row in _rows(content)[1:]:
            source, text, pronoun, pronoun_start = row[:4]
            for name, start, corefers in (row[4:7], row[7:10]):
                spans = (span_at(text, int(pronoun_start), pronoun), span_at(text, int(start), name))
                examples.append(Example(spans, "same person" if corefers == "TRUE" else "someone else", source))
        splits.append(examples)
    return Splits(*splits)


def read_entities(training: str, test: str) -> Splits:
    """Each name is given, and only its kind is asked for."""
    return Splits(*set_aside(list(_entity_examples(training)), DEV_SHARE), list(_entity_examples(test)))


def _entity_examples(content: str) -> Iterator[Example]:
    for document, rows in _treebank_sentences(content):
        tokens = [row[1] for row in rows]
        tags = [row[2] for row in rows] + ["O"]
        for first, tag in enumerate(tags):
            if tag.startswith("B-"):
                last = first
                while tags[last + 1].startswith("I-"):
                    last += 1
                yield Example((token_span(tokens, first, last),), tag.removeprefix("B-"), document)


def read_sentiment(*contents: str) -> Splits:
    splits = []
    for content in contents:
        examples = []
        for label, sentence in _rows(content):
            examples.append(Example((whole(sentence),), label.removeprefix("__label__"), sentence))
        splits.append(examples)
    return Splits(*splits)


def _rows(content: str) -> list[list[str]]:
    return [line.split("\t") for line in content.split("\n") if line]


def _treebank_sentences(content: str) -> Iterator[tuple[str, list[list[str]]]]:
    """Each sentence's document, and the row of each of its words."""
    document = ""
    for block in content.split("\n\n"):
        rows = _rows(block)
        for row in rows:
            if row[0].startswith("# newdoc id"):
                document = row[0].partition("=")[2].strip()
        yield document, [row for row in rows if row[0].isdecimal()]
