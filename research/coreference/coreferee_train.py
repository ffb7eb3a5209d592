"""Train and install weights for coreferee: `python -m ...coreferee_train INSCRIPT`.

They stand in for its official weights where GitHub cannot be reached.
"""

import pickle
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import spacy
import typer
from coreferee import manager, tendencies
from coreferee.rules import RulesAnalyzerFactory
from coreferee.training.loaders import LitBankANNLoader
from coreferee.training.train import TrainingManager
from spacy.language import Language
from spacy.tokens import Doc

from research.corpora.gold import PARSER, GoldStory, load_stories
from spacy_scripts.errors import ScriptsError
from spacy_scripts.storage import atomic

PACKAGE = "coreferee_model_en"
_SITE = Path(sysconfig.get_path("purelib"))
_HELD_OUT = 5  # One text in five tells the trainer when to stop.


def train_coreferee(
    nlp: Language, texts: Sequence[tuple[Doc, list[list[int]]]], folder: Path
) -> None:
    """Write weights for `nlp` as a package under `folder`, where coreferee can import them.

    Each text is a Doc that `nlp` parsed, with its chains of head tokens. The Docs are used up.
    """
    if any(folder.glob(f"{PACKAGE}-*.dist-info")):
        raise ScriptsError(
            f"coreferee's official weights are installed in {folder}. Use those, or remove them "
            "first: python -m pip uninstall coreferee-model-en"
        )
    spacy.util.fix_random_seed(0)
    rules = RulesAnalyzerFactory().get_rules_analyzer(nlp)
    for doc, chains in texts:
        LitBankANNLoader.load_file(doc, list(_brat_lines(doc, chains)), rules)
    docs = [doc for doc, _ in texts]
    features = tendencies.generate_feature_table(docs, nlp)
    analyzer = tendencies.TendenciesAnalyzer(rules, nlp, features)
    questions = (
        tendencies.DocumentPairInfo.from_doc(doc, analyzer, tendencies.ENSEMBLE_SIZE, is_train=True)
        for number, doc in enumerate(docs)
        if number % _HELD_OUT
    )
    # The manager's constructor wants coreferee's own checkout, and this method uses none of it.
    model = TrainingManager.__new__(TrainingManager).train_thinc_model(
        [one for one in questions if len(one.referrers)], docs[::_HELD_OUT], nlp, nlp, features
    )
    entry = f"{nlp.meta['name'].removeprefix('core_web_')}_{nlp.meta['version'].replace('.', '_')}"
    files = {
        "../__init__.py": b"",
        "__init__.py": b"",
        manager.FEATURE_TABLE_FILENAME: pickle.dumps(features),  # coreferee's own format
        manager.THINC_MODEL_FILENAME: model.to_bytes(),
    }
    for name, data in files.items():
        with atomic(folder / PACKAGE / entry / name) as draft:
            draft.write_bytes(data)


def _brat_lines(doc: Doc, chains: list[list[int]]) -> Iterator[str]:
    for number, chain in enumerate(chains):
        for head in chain:
            yield f"T{head} chain-{number} {doc[head].idx} {doc[head].idx + len(doc[head])}"


def with_names(nlp: Language, stories: Iterable[GoldStory]) -> Iterator[Doc]:
    """Copies of the stories' parses, with the vectors and named entities that coreferee reads."""
    copies = (Doc(nlp.vocab).from_bytes(story.doc.to_bytes()) for story in stories)
    return nlp.pipe(copies, batch_size=32, disable=set(nlp.pipe_names) - {"ner"})


def main(inscript: Path, folder: Path = _SITE) -> None:
    """Train on InScript's training stories, and install the weights in this environment."""
    stories = [story for story in load_stories(inscript) if story.split == "train"]
    nlp = spacy.load(PARSER)
    docs = with_names(nlp, stories)
    train_coreferee(nlp, [(doc, s.clusters) for doc, s in zip(docs, stories, strict=True)], folder)
    typer.echo(f"Wrote {folder / PACKAGE}, for {PARSER}.")


if __name__ == "__main__":
    typer.run(main)
