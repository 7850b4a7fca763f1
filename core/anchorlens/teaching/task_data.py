"""The six tasks of the ELMo paper, on small open datasets that stand in for its own."""

import json
from collections.abc import Iterator

from anchorlens.io.downloads import GITHUB
from anchorlens.teaching.tasks import Example, Splits, Task, set_aside, span_at, task_files, token_span, whole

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


_TASKS = (
    Task(
        "questions",
        "Question answering",
        "XQuAD: Artetxe et al. 2020, CC BY-SA 4.0",
        609_383,
        task_files(
            "xquad",
            f"{GITHUB}/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285",
            {
                "xquad.en.json": "e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29",
            },
        ),
        "Does this span of a passage answer this question?",
        read_questions,
    ),
    Task(
        "entailment",
        "Entailment",
        "SICK: Marelli et al. 2014, CC BY-NC-SA 3.0",
        1_123_447,
        task_files(
            "sick",
            f"{GITHUB}/brmson/dataset-sts/e1d3375f5b3bc24f21aa4e46f96eb379e9fc1081/data/sts/sick2014",
            {
                "SICK_train.txt": "266cf8047149bd1d68138dd30439f3122bff30069740ac6705bb6197d9f1b48e",
                "SICK_trial.txt": "5a88cfb62f8c6bd2a3cce0f2421ba2cb8c2be5ab4a800f6f01e2c64aafb7db56",
                "SICK_test_annotated.txt": "2b8aa806658d6fc23c6824c83776c2d4fee7556000817b5ec0f982861413b7d0",
            },
        ),
        "Does the second sentence follow from the first, contradict it, or neither?",
        read_entailment,
    ),
    Task(
        "roles",
        "Semantic roles",
        "Universal Propositions, EWT: Akbik et al., CDLA-Sharing 1.0",
        3_992_529,
        task_files(
            "srl",
            f"{GITHUB}/UniversalPropositions/UP-1.0/b955f2aa8295834fcd0256c131de641116a8443a/UP_English-EWT",
            {
                "en_ewt-up-dev.conllu": "70588297850e6ce287d220dc1c24f4511268eb7c9000b9aa93ab9d2a56224c6a",
                "en_ewt-up-test.conllu": "f511b4b39cf9525945fbb89660757b401d339d2deee805a36c3b4fc9ea2cd8b7",
            },
        ),
        "What role does this word play for this predicate?",
        read_roles,
    ),
    Task(
        "coreference",
        "Coreference",
        "GAP: Webster et al. 2018, Apache 2.0",
        2_401_971,
        task_files(
            "gap",
            f"{GITHUB}/google-research-datasets/gap-coreference/83135f26025cdd705c04f77e940d0c9201116b80",
            {
                "gap-development.tsv": "b9a01434fcf58d8c2f9bc762480c27e58ce466cf1ffe8b09cfecbc7a20d2d634",
                "gap-validation.tsv": "2d784f66b390404f554704b9aef6dcde8845e79dda9886b8391cf7e9a24fdb98",
                "gap-test.tsv": "1c35e36d5b14f6313ec3f6cd67b275de282595dd59e59390e00cfff9897a6819",
            },
        ),
        "Does this pronoun mean this name?",
        read_coreference,
    ),
    Task(
        "entities",
        "Named entities",
        "Universal NER, EWT: Mayhew et al. 2024, CC BY-SA 4.0",
        1_244_166,
        task_files(
            "ner",
            f"{GITHUB}/UniversalNER/UNER_English-EWT/8ed072de2fd24022cc62458997fe96a8fe191ea4",
            {
                "en_ewt-ud-dev.iob2": "0cafd881cf31d39897b6d588420fab8fbbe4423d271725c59921ac9dd49c0713",
                "en_ewt-ud-test.iob2": "821ad826d5f503ac03b4edc3fbc2174f21fbb005ec25863caf2051c434616d6e",
            },
        ),
        "Is this name a person, a place or an organisation?",
        read_entities,
    ),
    Task(
        "sentiment",
        "Sentiment",
        "SST-5: Socher et al. 2013, no licence stated",
        1_356_295,
        task_files(
            "sst5",
            f"{GITHUB}/prrao87/fine-grained-sentiment/a4401669eecbe9dda494faf36afe1e6a0b065a38/data/sst",
            {
                "sst_train.txt": "1e30d2895f7b1569f9faa42a5e7b0da03dab41439cff08c65b6eb11c8f9ba707",
                "sst_dev.txt": "ba0d66e70e51daca3b371a5b3da3d0d0534f03d935d0570fb43fa3ae117bd773",
                "sst_test.txt": "ae78588874d7653eb416992014ccc9ead5d3540e3f83158186202c9a5bf9461b",
            },
        ),
        "How favourable is this sentence of a film review, from 1 to 5?",
        read_sentiment,
    ),
)
TASKS = {task.name: task for task in _TASKS}
