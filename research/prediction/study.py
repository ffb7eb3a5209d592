"""The neural predictor as users train it: on few stories or many, and with frames or without."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

import spacy
import typer

from research.corpora.gold import DEFAULT_PATH, chain, load_stories
from research.prediction.cloze import GOLD, Scenario, scenarios
from research.prediction.evaluate import cloze, divide, write
from spacy_scripts.chains import Argument, Chain, Event
from spacy_scripts.prediction.methods import train

SIZES = {"10 stories": 10, "30 stories": 30, "all stories": None}
FRAMED = ("bath", "bus", "flight", "haircut", "train")
"""Every second scenario, to halve the time."""


def plain(event: Event) -> Event:
    """As a script with no event types gives it."""
    return event._replace(event_type=None)


def frame_beside(event: Event) -> Event:
    """The networks read the frames of a gap's neighbours, as they read prepositions."""
    frame = [(f"frame {event.frame}", Argument(None))] if event.frame else []
    return plain(event)._replace(preps=(*event.preps, *frame))


def frame_as_step(event: Event) -> Event:
    """The networks predict the hidden event's frame, and verbs of one frame share their counts."""
    return event._replace(event_type=event.frame)


def score(
    seen: Mapping[str, Scenario],
    unseen: Mapping[str, Scenario],
    size: int | None,
    view: Callable[[Event], Event] = plain,
    **options: Any,
) -> dict[str, Any]:
    """The cloze scores of a model for each scenario, trained on its first `size` stories alone."""

    def viewed(story: Chain) -> Chain:
        return story._replace(events=tuple(map(view, story.events)))

    models = {name: train(map(viewed, s.chains[:size]), **options) for name, s in seen.items()}
    asked = {
        name: Scenario(
            [], [[c._replace(chain=viewed(c.chain)) for c in cases] for cases in s.cases]
        )
        for name, s in unseen.items()
    }
    return cloze(models, asked)


def main(
    inscript: Annotated[Path, typer.Argument()] = Path(DEFAULT_PATH),
    output: Path = Path("metrics/predictor"),
) -> None:
    """Sizes are measured on the test stories. Frames are a choice, so on the development ones."""
    stories = load_stories(inscript)
    frame_parser: Any = spacy.blank("en").add_pipe("frame_parser", config={"method": "loglinear"})
    framed = [story for story in stories if story.scenario in FRAMED and story.split != "test"]
    list(frame_parser.pipe(story.doc for story in framed))
    data = scenarios(stories, [chain(story, *GOLD) for story in stories], GOLD)
    tables = {}
    seen, unseen = divide(data, stories, "train", "dev"), divide(data, stories, "test")
    for title, size in SIZES.items():
        tables[f"Test, {title}"] = {
            "participant_unigram": score(seen, unseen, size, method="participant_unigram"),
            "ple_bigram": score(seen, unseen, size, method="ple_bigram"),
            "neural": score(seen, unseen, size, members=1),
        }
    data = {name: data[name] for name in FRAMED}
    seen, unseen = divide(data, stories, "train"), divide(data, stories, "dev")
    for title in "10 stories", "all stories":
        tables[f"Development, frames, {title}"] = {
            view.__name__: score(seen, unseen, SIZES[title], view, members=1)
            for view in (plain, frame_beside, frame_as_step)
        }
    write(output / "study", tables, tables)


if __name__ == "__main__":
    typer.run(main)
