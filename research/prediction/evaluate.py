"""The shipped neural predictors on InScript's test stories, beside the count models."""

import gc
import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from time import process_time
from typing import Annotated, Any

import numpy as np
import spacy
import typer

from research.corpora.gold import DEFAULT_PATH, PARSER, GoldStory, chain, load_stories
from research.prediction.cloze import GOLD, Condition, Scenario, scenarios
from research.prediction.corpora import of_bundled_scripts
from spacy_scripts.chains import Chain
from spacy_scripts.evaluation.cloze import Ranks, average_ranks, rank_cases, summarise
from spacy_scripts.evaluation.cloze_cases import Case, cases_of
from spacy_scripts.evaluation.tables import cloze_table
from spacy_scripts.events import chain_of
from spacy_scripts.prediction.base import Predictor
from spacy_scripts.prediction.methods import METHODS, shipped, train
from spacy_scripts.prediction.neighbours import hidden_verbs
from spacy_scripts.prediction.neural import NeuralPredictor

BEST = Condition("automatic", "best")
STEPS_ONLY = "Neural, steps only"
ANY_VERB = {"VBD": "handled", "VBN": "handled", "VBG": "handling", "VBZ": "handles"}
BINS = [0.1, 0.2, 0.3, 0.5]

Models = Mapping[str, Predictor]
"""A model for each scenario."""


def divide(
    data: Mapping[str, Scenario], stories: list[GoldStory], *splits: str
) -> dict[str, Scenario]:
    """Each scenario's stories that are in one of the splits."""
    wanted = {story.id for story in stories if story.split in splits}
    return {
        name: Scenario(
            [chain for chain in scenario.chains if chain.id in wanted],
            [cases for chain, cases in zip(*scenario, strict=True) if chain.id in wanted],
        )
        for name, scenario in data.items()
    }


def cloze(models: Models, data: Mapping[str, Scenario]) -> dict[str, Any]:
    """The scores over all scenarios."""
    return summarise(Ranks.join(rank_cases(models[name], s.cases) for name, s in data.items()))


def systems(seen: Mapping[str, Scenario]) -> dict[str, Models]:
    """The count models of InScript's stories, the shipped model, and each of its two parts."""
    found: dict[str, dict[str, Predictor]] = {
        method: {name: train(scenario.chains, method) for name, scenario in seen.items()}
        for method in reversed(METHODS)
        if method != "neural"
    }
    for name in seen:
        model = shipped(name)
        assert isinstance(model, NeuralPredictor)
        variants = {
            "Reweighed counts alone": NeuralPredictor(None, model.counts),
            "Pretrained model alone": NeuralPredictor(model.pretrained, None),
            "neural": model,
            STEPS_ONLY: model.for_steps(),
        }
        for system, variant in variants.items():
            found.setdefault(system, {})[name] = variant
    return dict(found)


def blind_cases(story: GoldStory, gold: Chain) -> list[Case]:
    """The story's cases, each labelled anew with a vague verb in the hidden one's place."""
    cases = []
    for verb in sorted({event.token for event in gold.events if story.events.get(event.token)}):
        blind = replace(story)  # The copy has no analysis yet.
        tree = blind.tree
        word = tree.tokens.index(verb)
        tree.texts[word] = tree.words[word] = ANY_VERB.get(tree.tags[word], "handle")
        tree.lemmas[word] = "handle"
        for case in cases_of(chain(blind, *BEST), gold, {verb}):
            unmasked = (case.answer.verb, *case.ple[1:]) if case.ple else None
            cases.append(case._replace(ple=unmasked))
    return cases


def perplexity(models: Models, data: Mapping[str, Scenario], bigrams: Models) -> dict[str, float]:
    """Over all PLEs, and over those seen in training: models differ in how they count others."""
    bits, known = [], []
    for name, (chains, _) in data.items():
        ples = set(bigrams[name].ples)
        bits += models[name].surprisal(chains)
        known += [event.key in ples for story in chains for event in story.ples]
    each = np.concatenate(bits)
    return {
        "all": 2 ** each.mean(),
        "seen": 2 ** each[known].mean(),
        "share_seen": float(np.mean(known)),
    }


def calibration(guesses: Iterable[tuple[float, bool]]) -> dict[str, Any]:
    """How often first guesses are right, by probability, and the expected calibration error."""
    probability, right = np.array(list(guesses)).T
    bins = np.digitize(probability, BINS)
    rows = [
        (int((bins == n).sum()), probability[bins == n].mean(), right[bins == n].mean())
        for n in np.unique(bins)
    ]
    error = sum(size * abs(said - found) for size, said, found in rows) / len(bins)
    overall = {"probability": probability.mean(), "accuracy": right.mean()}
    return overall | {"error": error, "bins (cases, probability, accuracy)": rows}


def cloze_guesses(model: Predictor, scenario: Scenario) -> Iterable[tuple[float, bool]]:
    cases = [case for story in scenario.cases for case in story]
    for case, row in zip(
        cases, model.pair_scores([case.gap_for(model) for case in cases]), strict=True
    ):
        yield np.exp(row.max()), model.pairs[row.argmax()] == case.answer


def next_event(models: Models, data: Mapping[str, Scenario]) -> dict[str, Any]:
    """Each PLE guessed from those before it: the recall, and the calibration of first guesses."""
    guesses: list[tuple[float, bool]] = []
    ranks = []
    for name, scenario in data.items():
        model = models[name]
        columns = {key: column for column, key in enumerate(model.ples)}
        for story in scenario.chains:
            before = {own[0].token: gap for gap, own in hidden_verbs(story, with_after=False)}
            ples = story.ples
            gaps = [before[ple.token] for ple in ples]
            scores = model.ple_scores(gaps)
            answers = np.array([columns.get(ple.key, -1) for ple in ples], int)
            guesses += zip(
                np.exp(scores.max(axis=1)), scores.argmax(axis=1) == answers, strict=True
            )
            ranks += average_ranks(scores, answers).tolist()
    recall = {f"r@{n}": np.mean(np.array(ranks) <= n) for n in (1, 10)}
    return {"cases": len(ranks), **recall, "calibration": calibration(guesses)}


def speed(texts: list[str], script: str) -> dict[str, float]:
    """The CPU time of `event_predictor`, and of its model alone, as shares of the parser's."""
    nlp = spacy.load(PARSER)
    start = process_time()
    docs = list(nlp.pipe(texts))
    parsing = process_time() - start
    for name, config in ("participant_labeler", {"script": script}), ("ple_extractor", {}):
        docs = list(map(nlp.add_pipe(name, config=config), docs))
    component: Any = nlp.add_pipe("event_predictor")
    chains = [chain_of(component(doc)) for doc in docs]
    start = process_time()
    list(component.pipe(docs))
    middle = process_time()
    shipped(script).surprisal(chains)
    return {"model": (process_time() - middle) / parsing, "component": (middle - start) / parsing}


def main(
    inscript: Annotated[Path, typer.Argument()] = Path(DEFAULT_PATH),
    corpora: Annotated[Path, typer.Argument()] = Path("../shared"),
    output: Path = Path("metrics/predictor"),
) -> None:
    """Write the cloze scores, perplexity, calibration and speed."""
    stories = load_stories(inscript)
    gc.freeze()  # Or else collecting garbage walks the whole corpus, inside what is timed.
    gold = [chain(story, *GOLD) for story in stories]
    tables: dict[str, dict[str, Any]] = {}
    for condition in GOLD, BEST:
        data = scenarios(stories, gold, condition, "test")
        test, models = divide(data, stories, "test"), systems(divide(data, stories, "train", "dev"))
        tables[str(condition)] = {system: cloze(models[system], test) for system in models}

    written, seen = of_bundled_scripts(corpora), divide(data, stories, "train", "dev")
    bigrams = {name: train(seen[name].chains + written[name], "ple_bigram") for name in seen}
    tables[str(BEST)]["PLE bigram, with the model-written stories"] = cloze(bigrams, test)

    blind = {name: Scenario([], []) for name in test}
    for story, reference in zip(stories, gold, strict=True):
        if story.split == "test":
            blind[story.scenario].cases.append(blind_cases(story, reference))
    tables[f"{BEST}, with the verb hidden from the labeler"] = {
        system: cloze(models[system], blind) for system in ("ple_bigram", "neural")
    }
    results = {
        "cloze": tables,
        "perplexity": {
            s: perplexity(models[s], test, models["ple_bigram"]) for s in ("ple_bigram", "neural")
        },
        "cloze_calibration": {
            s: calibration(g for name in test for g in cloze_guesses(models[s][name], test[name]))
            for s in ("neural", STEPS_ONLY)
        },
        "next_event": {s: next_event(models[s], test) for s in ("neural", STEPS_ONLY)},
        "speed": speed([story.doc.text for story in stories if story.scenario == "bus"], "bus"),
    }
    output.mkdir(parents=True, exist_ok=True)
    (output / "test.json").write_text(json.dumps(results, indent=1, default=float))
    sections = (f"## {title}\n\n{cloze_table(table)}" for title, table in tables.items())
    (output / "test.md").write_text("\n".join(sections), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
