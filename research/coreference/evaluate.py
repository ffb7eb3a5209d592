"""Score the clusters on InScript, beside coreferee: `python -m ...coreference INSCRIPT`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import spacy
import srsly
import typer
from spacy.tokens import Token

from research.coreference.b_cubed import b_cubed
from research.coreference.coreferee_train import with_names
from research.corpora.gold import FIRST_PERSON, PARSER, GoldStory, load_stories
from spacy_scripts.clusters import Given, Resolver
from spacy_scripts.clusters.coreferee import chains
from spacy_scripts.evaluation.tables import markdown

Clusters = list[list[int]]

_THIRD_PERSON = frozenset(
    """he him his himself she her hers herself it its itself
    they them their theirs themselves""".split()
)
_HEADINGS = {
    "b_cubed_p": "B³ P",
    "b_cubed_r": "B³ R",
    "b_cubed_f": "B³ F1",
    "b_cubed_f_without_narrator": "B³ F1 without I/we",
    "pronoun_accuracy": "Pronoun accuracy",
}


def narrator_and_lemma(story: GoldStory) -> Clusters:
    """The baseline: one cluster for I, one for we, and one for each noun of the gold mentions."""
    clusters = defaultdict(list)
    for head in sorted(story.participants):
        token = story.doc[head]
        if token.lower_ in FIRST_PERSON or _is_noun(token):
            clusters[FIRST_PERSON.get(token.lower_, token.lemma_.lower())].append(head)
    return list(clusters.values())


def nearest_noun(story: GoldStory) -> Clusters:
    """That baseline, and each third-person pronoun joins the last noun that has its number."""
    clusters = narrator_and_lemma(story)
    cluster_of = {head: cluster for cluster in clusters for head in cluster}
    last: dict[bool, int] = {}
    for head in sorted(story.participants):
        token = story.doc[head]
        if token.lower_ in _THIRD_PERSON:
            if (is_plural := token.lower_.startswith("the")) in last:
                cluster_of[last[is_plural]].append(head)
        elif _is_noun(token):
            last[token.tag_ in ("NNS", "NNPS")] = head
    return clusters


def resolved(story: GoldStory, given: Given | None = None, method: str = "fast") -> Clusters:
    """The built-in resolver's clusters, alone or as the completion of `given`."""
    entities = Resolver.shipped()(story.read(method), given)
    return [[story.tree.tokens[mention.head] for mention in one.mentions] for one in entities]


def pronoun_outcomes(story: GoldStory, clusters: Clusters) -> Iterator[bool]:
    """For each third-person pronoun that stands for an earlier noun, whether the last noun before
    it in its cluster is one of its gold chain. A link to pronouns alone would earn it no label."""

    def last_noun(cluster: Sequence[int], head: int) -> int | None:
        return max((i for i in cluster if i < head and _is_noun(story.doc[i])), default=None)

    cluster_of = {head: cluster for cluster in clusters for head in cluster}
    for chain in story.clusters:
        for head in chain:
            if story.doc[head].lower_ in _THIRD_PERSON and last_noun(chain, head) is not None:
                yield last_noun(cluster_of.get(head, ()), head) in chain


def score(stories: Sequence[GoldStory], answers: Sequence[Clusters]) -> dict[str, float]:
    """B³ on the gold mentions' heads, and pronoun accuracy, over all the stories."""
    pairs = list(zip(stories, answers, strict=True))
    found = [[(s.id, head) for head in cluster] for s, clusters in pairs for cluster in clusters]
    gold = [[(s.id, head) for head in chain] for s in stories for chain in s.clusters]
    narrator = {(s.id, t.i) for s in stories for t in s.doc if t.lower_ in FIRST_PERSON}
    whole, rest = b_cubed(found, gold), b_cubed(found, (set(chain) - narrator for chain in gold))
    pronouns = [right for pair in pairs for right in pronoun_outcomes(*pair)]
    assert whole and rest and pronouns, "every part of InScript has mentions of each kind"
    figures = (*whole, rest.f1, sum(pronouns) / len(pronouns))
    sizes = {"stories": len(stories), "mentions": sum(map(len, gold)), "pronouns": len(pronouns)}
    return dict(zip(_HEADINGS, figures, strict=True)) | sizes


def _is_noun(token: Token) -> bool:
    return token.pos_ != "PRON"


def main(inscript: Path, split: str = "test") -> None:
    """Write metrics/coreference.json and .md. coreferee uses the weights that are installed."""
    stories = [story for story in load_stories(inscript) if story.split == split]
    nlp = spacy.load(PARSER)
    docs = list(with_names(nlp, stories))
    coreferee = nlp.add_pipe("coreferee")
    given = [Given.on(coreferee(doc), s.tree) for doc, s in zip(docs, stories, strict=True)]
    systems = {
        "Narrator and same lemma": [narrator_and_lemma(story) for story in stories],
        "The same, and nearest noun": [nearest_noun(story) for story in stories],
        "coreferee alone": [chains(doc) or [] for doc in docs],
        "coreferee, completed": list(map(resolved, stories, given)),
        "Built-in resolver, fast": list(map(resolved, stories)),
        "Built-in resolver, best": [resolved(story, method="best") for story in stories],
    }
    results = {name: score(stories, answers) for name, answers in systems.items()}
    rows = ([name, *(f"{row[key]:.3f}" for key in _HEADINGS)] for name, row in results.items())
    table = markdown(["System", *_HEADINGS.values()], rows)
    Path("metrics").mkdir(exist_ok=True)
    srsly.write_json("metrics/coreference.json", results)
    Path("metrics/coreference.md").write_text(table, encoding="utf-8")
    typer.echo(table)


if __name__ == "__main__":
    typer.run(main)
