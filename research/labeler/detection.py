"""Train the detector behind `script="auto"`, and score it on texts that it has not seen."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import srsly
import typer
from defusedxml import ElementTree
from scipy.sparse import csr_matrix, identity, kron
from spacy.tokens import Doc

from research.corpora.ewt import read_ewt
from research.corpora.gold import load_stories
from research.corpora.mcscript import everyday_stories, labeled_stories, parsed_texts
from research.corpora.restaurant import ASSETS
from spacy_scripts import linear
from spacy_scripts.analysis import Tree
from spacy_scripts.participants.detection import Detector, content_words, terms_of
from spacy_scripts.participants.learned.vectors import WIDTH
from spacy_scripts.script_set import ScriptSet
from spacy_scripts.scripts import bundled_scripts

# Set by judgement.
_MIN_TEXTS = 4  # A term must occur in this many.
_L2, _ITERATIONS = 0.1, 150
_WRITTEN_WEIGHT = 4  # The few model-written texts are the only reviews of most scripts.
_SAME = dict.fromkeys(("eating_in_a_restaurant", "eating_in_a_fast_food_restaurant"), "restaurant")
_NEAR = """restaurant dinner_reservation flight vacation underground shower hair tree planting
    going_shopping shopping_list groceries bike pub serving_a pizza date""".split()
"""Parts of the names of the MCScript scenarios that are neither a bundled script nor unrelated."""
_TOPICAL = frozenset(
    """restaurant food pizza menu eat meal lunch dinner sandwich delicious bar cafe coffee flight
    airline hair haircut salon barber grocery bus train bike library""".split()
)
"""An unlabeled review in EWT that has one of these may belong to a script, and is left out."""

Text = tuple[str, list[tuple[str, str]], int]
"""A text's script or "", its content words, and its weight."""

app = typer.Typer()


def training_texts(inscript: Path, corpora: Path) -> Iterator[Text]:
    """Nothing here is a test story, or from `accounts/`."""
    for story in load_stories(inscript):
        if story.split != "test":
            yield story.scenario, _words(story.doc), 1
    for scenario, doc in everyday_stories(corpora):
        if scenario in _SAME or not any(part in scenario for part in _NEAR):
            yield _SAME.get(scenario, ""), _words(doc), 1
    eating_out = _restaurant_reviews()
    for document in read_ewt(corpora / "ewt", "train"):
        columns = ([v for s in document["sentences"] for v in s[key]] for key in ("lemmas", "pos"))
        words = content_words(map(str.lower, next(columns)), next(columns))
        if document["id"] in eating_out:
            yield "restaurant", words, 1
        elif document["genre"] != "reviews" or _TOPICAL.isdisjoint(word for word, _ in words):
            yield "", words, 1
    stories = [row["text"] for row in srsly.read_jsonl(ASSETS / "restaurant.jsonl")]
    yield from (("restaurant", _words(doc), 1) for doc in parsed_texts("restaurant", stories))
    rows = _rows(ASSETS / "detection.tsv", "\t")
    for row, doc in zip(rows, parsed_texts("written", [r["text"] for r in rows]), strict=True):
        yield row["script"], _words(doc), _WRITTEN_WEIGHT


def fit_detector(texts: Sequence[Text]) -> Detector:
    """Logistic regression, in which choosing no script is allowed."""
    seen = Counter(t for _, words, _ in texts for t in {t for w in words for t in terms_of(*w)})
    terms, scripts = sorted(t for t, n in seen.items() if n >= _MIN_TEXTS), bundled_scripts()
    detector = Detector(scripts, terms, np.zeros((len(terms) + WIDTH + 1, len(scripts))))
    columns, values = zip(*(detector.features(words) for _, words, _ in texts), strict=True)
    cells = np.concatenate(values), np.concatenate(columns), np.cumsum([0, *map(len, columns)])
    features = csr_matrix(cells, (len(texts), len(detector.weights)))
    totals: Counter[str] = Counter()
    for name, _, weight in texts:
        totals[name] += weight
    # Each script weighs the same, and so does having none, however many texts there are of each.
    importance = np.array([weight / totals[name] for name, _, weight in texts])
    choices = linear.Choices(
        linear.Matrix(kron(features, identity(len(scripts)), "csr")),
        sizes=np.full(len(texts), len(scripts)),
        right=np.array([name == script for name, _, _ in texts for script in scripts]),
        importance=importance / importance.mean(),
        optional=True,
    )
    weights = linear.fit([choices], detector.weights.ravel(), _L2, _ITERATIONS)
    return Detector(scripts, terms, weights.reshape(detector.weights.shape).round(2))


@app.command()
def train(inscript: Path, corpora: Path) -> None:
    """Write the detector that ships."""
    fit_detector(list(training_texts(inscript, corpora))).save()


@app.command()
def evaluate(inscript: Path, corpora: Path, output: Path = Path("metrics/detection.json")) -> None:
    """Write how many texts of each kind get the right answer."""
    accounts, eating_out = corpora / "accounts", _restaurant_reviews()
    reviews = ElementTree.parse(accounts / "restaurant_reviews.xml").getroot()
    web = [d["text"] for d in read_ewt(corpora / "ewt", "test") if d["id"] not in eating_out]
    texts = {
        "airline reviews": (
            "flight",
            [r["review_bodies"] for r in _rows(accounts / "airline.csv")],
        ),
        "restaurant reviews": (
            "restaurant",
            [" ".join(text.text or "" for text in review.iter("text")) for review in reviews],
        ),
        "accident reports": (None, [row["SUMMARY"] for row in _rows(accounts / "osha.csv")]),
        "other web texts": (None, web),
    }
    cases: dict[str, Iterable[tuple[str | None, Doc]]] = {
        kind: [(script, doc) for doc in parsed_texts("detection", own)]
        for kind, (script, own) in texts.items()
    }
    cases["other scenarios"] = [(None, story.doc) for story in labeled_stories(corpora)]
    cases["InScript"] = [(s.scenario, s.doc) for s in load_stories(inscript) if s.split == "test"]
    auto, results = ScriptSet.load("auto", "fast"), {}
    for kind, own in cases.items():
        right = [auto.script_of(Tree(doc)) == script for script, doc in own]
        results[kind] = {"texts": len(right), "right": round(sum(right) / len(right), 3)}
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, results)
    typer.echo(srsly.json_dumps(results, indent=2))


def _words(doc: Doc) -> list[tuple[str, str]]:
    tree = Tree(doc)
    return content_words(tree.lemmas, tree.pos)


def _restaurant_reviews() -> set[str]:
    return {row["id"] for row in srsly.read_jsonl(ASSETS / "restaurant_real_labels.jsonl")}


def _rows(path: Path, delimiter: str = ",") -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


if __name__ == "__main__":
    app()
