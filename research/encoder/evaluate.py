"""Score the three methods on real text: `python -m research.encoder.evaluate CORPORA`."""

import runpy
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
import srsly
import typer
from defusedxml import ElementTree
from spacy.language import Language
from spacy.tokens import Doc

from research.coreference import evaluate as coreference
from research.corpora.ewt import read_ewt
from research.corpora.gold import PARSER
from research.corpora.litbank import load_books
from research.corpora.restaurant import real_stories
from research.labeler.evaluate import scores
from spacy_scripts.chains import NOUN, STATE
from spacy_scripts.script_set import METHODS, ScriptSet
from spacy_scripts.scripts import load_script

OUTPUT = Path("metrics/real-text.json")
_KINDS = {"NOUN": NOUN, "ADJ": STATE}


def verbless_scores(nlp: Language, documents: Sequence[dict[str, Any]]) -> dict[str, float]:
    """F1 against PropBank's nouns and adjectives, which include no adjective before its noun."""
    gold, found, attributive = set(), set(), set()
    for number, (document, doc) in enumerate(
        zip(documents, nlp.pipe(d["text"] for d in documents), strict=True)
    ):
        aligned = [
            sentence for sentence in document["sentences"] if sentence["predicates"] is not None
        ]
        starts = {start for sentence in aligned for start in sentence["starts"]}
        found |= {
            (number, e.token.idx, e.kind)
            for e in doc._.events
            if e.kind in (NOUN, STATE) and e.token.idx in starts
        }
        for sentence in aligned:
            places = [
                (number, start, _KINDS.get(pos))
                for start, pos in zip(sentence["starts"], sentence["pos"], strict=True)
            ]
            gold |= {
                places[one["token"]] for one in sentence["predicates"] if places[one["token"]][2]
            }
            attributive |= {
                place for place, dep in zip(places, sentence["deps"], strict=True) if dep == "amod"
            }

    def f1(ours: set, kinds: tuple[str, ...]) -> float:
        ours, theirs = ({place for place in side if place[2] in kinds} for side in (ours, gold))
        return 2 * len(ours & theirs) / (len(ours) + len(theirs))

    judged = found - (attributive - gold)
    return {
        "all": f1(found, (NOUN, STATE)),
        "without adjectives before nouns": f1(judged, (NOUN, STATE)),
        "nouns": f1(judged, (NOUN,)),
        "states": f1(judged, (STATE,)),
    }


def food_scores(nlp: Language, path: Path) -> dict[str, float]:
    """Among SemEval's opinion targets, F1 of telling food and drink by each target's head word."""
    counts: Counter[tuple[bool, bool]] = Counter()
    for review in ElementTree.parse(path).iter("Review"):
        text = ""
        targets: dict[tuple[int, ...], bool] = {}
        for sentence in review.iter("sentence"):
            for opinion in sentence.iter("Opinion"):
                span = tuple(len(text) + int(opinion.attrib[end]) for end in ("from", "to"))
                if opinion.attrib["target"] != "NULL":
                    is_food = opinion.attrib["category"].startswith(("FOOD", "DRINKS"))
                    targets[span] = targets.get(span, False) or is_food
            text += f"{sentence.findtext('text')} "
        doc = nlp(text)
        counts.update((_is_food(doc, *span), is_food) for span, is_food in targets.items())
    right, wrong = counts[True, True], counts[True, False] + counts[False, True]
    return {"targets": counts.total(), "f1": 2 * right / (2 * right + wrong)}


def _is_food(doc: Doc, start: int, end: int) -> bool:
    span = doc.char_span(start, end, alignment_mode="expand")
    return span is not None and span.root._.participant in ("food", "drink")


def case_score(nlp: Language, path: Path) -> float:
    """The share of the cases whose PLEs, and which of them happened, are all right."""
    cases = list(srsly.read_jsonl(path))
    right = 0
    for case, doc in zip(cases, nlp.pipe(case["text"] for case in cases), strict=True):
        unreal = {ple.verb for ple in doc._.ples if not ple.happened}
        right += list(map(str, doc._.ples)) == case["ples"] and unreal == set(
            case.get("not_happened", ())
        )
    return right / len(cases)


def main(corpora: Path, split: str = "test") -> None:
    """Write metrics/real-text.json. The events' scorer is the one that comes with the treebank."""
    score_events = runpy.run_path(str(corpora / "ewt/score.py"))["score"]
    documents = read_ewt(corpora / "ewt", split)
    books = [book for book in load_books(corpora / "litbank") if book.split == split]
    restaurant = [story for story in real_stories(corpora) if story.split == split]
    nearest = [coreference.nearest_noun(book) for book in books]
    results: dict[str, Any] = {"nearest noun": {"LitBank": coreference.score(books, nearest)}}
    for method in METHODS:
        nlp = spacy.load(PARSER, exclude=["ner"])
        nlp.add_pipe("participant_labeler", config={"script": "restaurant", "method": method})
        nlp.add_pipe("ple_extractor")
        results[method] = {
            "EWT events": score_events(documents, method)["all"],
            "EWT nouns and states": verbless_scores(nlp, documents),
            "LitBank": coreference.score(
                books, [coreference.resolved(b, method=method) for b in books]
            ),
            "restaurant stories": scores(ScriptSet.load("restaurant", method), restaurant),
            "restaurant stories, script file only": scores(
                ScriptSet(method, False, {"restaurant": load_script("restaurant")}, []), restaurant
            ),
            "food targets": food_scores(nlp, corpora / "accounts/restaurant_reviews.xml"),
            "cases": case_score(nlp, corpora / "cases/real_text.jsonl"),
        }
    OUTPUT.parent.mkdir(exist_ok=True)
    srsly.write_json(OUTPUT, results)
    typer.echo(srsly.json_dumps(results, indent=2))


if __name__ == "__main__":
    typer.run(main)
