"""Score the report on findings that are planted in real stories, and on groups that are shuffled.

Choose with `dev`, which reads the airline reviews. `test` has other incidents and other reviews.
"""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import typer
from defusedxml import ElementTree

from research.corpora.ewt import read_ewt
from research.report.planting import incidents, planted
from spacy_scripts import api
from spacy_scripts.api.plan import annotator_for
from spacy_scripts.chains import encode
from spacy_scripts.corpus.story import Story
from spacy_scripts.evaluation.tables import markdown
from spacy_scripts.report import analyse, digest
from spacy_scripts.report.comparisons import Comparer
from spacy_scripts.report.counts import ScriptCounts
from spacy_scripts.report.digests import Digest
from spacy_scripts.report.groups import Groups
from spacy_scripts.report.ranking import peaks

PLANTED_SHARE = 0.03
"""The share of the stories that hold an incident at one time."""
EWT_REVIEWS, EWT_WORDS = 200, 50
DIFFERENCES = {
    "spill": "A steward spilled coffee on my coat.",
    "sing": "Somebody sang a song.",
    "refuse": "The agent refused our voucher.",
    "sticky": "The table was sticky.",
    "paint": "A man painted the fence.",
}

app = typer.Typer()


@app.command()
def ranking(shared: Path, part: str) -> None:
    """The share of the stories with an incident that rank in the top tenth, and in the top ten."""
    if part == "dev":
        corpora = {"airline": [story.text for story in _stories(shared / "accounts/airline.csv")]}
    else:
        corpora = {"restaurant": _restaurant_reviews(shared), "EWT": _ewt_reviews(shared)}
    rows = []
    for name, texts in corpora.items():
        ranks = _planted_ranks(texts, incidents(part))
        shares = np.mean(ranks <= len(texts) / 10), np.mean(ranks <= 10)
        rows.append([name, str(len(texts)), str(len(ranks)), *(f"{x:.2f}" for x in shares)])
    print(markdown(["Reviews", "Stories", "Incidents", "Top tenth", "Top ten"], rows))


@app.command()
def groups(corpus: Path, by: str, script: str, shuffles: int = 400) -> None:
    """How often shuffled groups differ, and whether a sentence in a fifth of a group is found."""
    stories = _stories(corpus)
    texts, rng = [story.text for story in stories], random.Random(0)
    read = [
        Digest.read(text)._replace(columns=story.columns)
        for text, story in zip(_digests(texts, script), stories, strict=True)
    ]
    findings, counts = analyse(map(encode, read)), ScriptCounts(script, typed=True)
    for number, story in enumerate(read):
        counts.add(number, story, {})
    comparer, real, wrong = Comparer(counts, findings), Groups.by(by, [s.columns for s in read]), 0
    for _ in range(shuffles):
        findings.differences.clear()
        comparer.add_differences(real._replace(of_story=rng.sample(real.of_story, len(read))))
        wrong += bool(findings.differences)
    print(f"Shuffled groups differ in {wrong} of {shuffles} runs.")
    for group, name in enumerate(real.names[:2]):
        members, found = [n for n, own in enumerate(real.of_story) if own == group], 0
        for word, sentence in DIFFERENCES.items():
            chosen, changed = rng.sample(members, round(len(members) / 5)), list(read)
            again = _digests([planted(texts[n], sentence) for n in chosen], script)
            for n, text in zip(chosen, again, strict=True):
                changed[n] = Digest.read(text)._replace(columns=read[n].columns)
            rows = analyse(map(encode, changed), by=by).differences
            found += any(word in row.item and row.group == name for row in rows)
        print(f"'{name}' ({len(members)} stories): {found} of {len(DIFFERENCES)} found.")


def _planted_ranks(texts: Sequence[str], sentences: Sequence[str]) -> np.ndarray:
    hosts = random.Random(0).sample(range(len(texts)), len(sentences))
    changed = [planted(texts[n], sentence) for n, sentence in zip(hosts, sentences, strict=True)]
    read = [Digest.read(text).sentences for text in _digests([*texts, *changed], "restaurant")]
    ranks, size = [], round(PLANTED_SHARE * len(texts))
    for first in range(0, len(hosts), size):
        now = dict(zip(hosts[first : first + size], read[len(texts) + first :], strict=False))
        found = peaks([now.get(n, read[n]) for n in range(len(texts))])
        scores = np.array([peak.score if peak else -np.inf for peak in found])
        ranks += [np.sum(scores >= scores[n]) for n in now]
    return np.array(ranks)


def _digests(texts: Sequence[str], script: str) -> list[str]:
    annotator = annotator_for(api.Job(), script, keep_analysis=True)
    return list(map(digest, annotator.docs([Story(0, text, {}, "") for text in texts])))


def _stories(path: Path) -> list[Story]:
    return [record for record in api.Corpus(path) if isinstance(record, Story)]


def _restaurant_reviews(shared: Path) -> list[str]:
    reviews = ElementTree.parse(shared / "accounts/restaurant_reviews.xml").iter("Review")
    return [" ".join(text.text for text in review.iter("text")) for review in reviews]


def _ewt_reviews(shared: Path) -> list[str]:
    documents = (
        one for split in ("test", "dev", "train") for one in read_ewt(shared / "ewt", split)
    )
    reviews = (one["text"] for one in documents if one["genre"] == "reviews")
    return [text for text in reviews if len(text.split()) >= EWT_WORDS][:EWT_REVIEWS]


if __name__ == "__main__":
    app()
