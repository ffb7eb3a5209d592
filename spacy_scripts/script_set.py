"""A set of scripts with their weights, which labels a text's script, participants and steps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from . import linear, storage
from .analysis import Analysis, Tree
from .clusters import Given, resolve
from .errors import ScriptsError, did_you_mean
from .participants.detection import detect, shipped_detector
from .participants.hypernyms import Senses
from .participants.labeler import Labeler, Labeling
from .participants.learned import labeler as learned
from .participants.learned.classifier import Classifier
from .participants.learned.edited import EditedLabeler
from .participants.learned.training import Gold, own_examples, train_own
from .participants.learned.vectors import WIDTH
from .scripts import Script, boilerplate_words, bundled_scripts, load_script, original_of
from .steps.listed import ListedSteps, under_edits
from .steps.paraphrases import ParaphrasedSteps
from .steps.tagger import StepTagger, verb_examples

METHODS = ("best", "fast", "wordnet")


def check_method(method: str) -> None:
    """Refuse a method that the labeler does not have."""
    if method not in METHODS:
        raise ScriptsError(
            f"'participant_labeler' has no method '{method}', only 'best', 'fast' and 'wordnet'. "
            + did_you_mean(method, METHODS)
        )


def boilerplate_in(tree: Tree, phrases: Sequence[str]) -> set[int]:
    """The words of a tree that are part of one of a script's passages of boilerplate."""
    words = list(tree.texts) if phrases else []
    for noun, number in tree.numbers.items() if phrases else ():
        words[noun] += f"#{number}"
    return boilerplate_words(words, phrases)


@dataclass
class Weights:
    """A script's own models of its participants and of its steps: None where there was no gold."""

    mentions: Classifier | None = None
    tagger: StepTagger | None = None

    @classmethod
    def train(
        cls, script: Script, stories: Sequence[Gold], shared: Classifier | None = None
    ) -> "Weights":
        """Weights for whichever kinds of gold the stories have."""
        labeler = learned.LearnedLabeler(script, shared=shared)
        if any(story.participants for story in stories):
            labels = ["", *script.participants]
            labeler.own = train_own(labels, own_examples(labeler, stories), min_stories=1)
        return cls(labeler.own, StepTagger.train(labeler, stories))

    def batches(
        self, labeler: learned.LearnedLabeler, stories: Sequence[Gold]
    ) -> list[tuple[Classifier, linear.Choices]]:
        """Each classifier that the stories have gold for, with its batch for further training."""
        batches = []
        if self.mentions and (examples := own_examples(labeler, stories)):
            batches.append((self.mentions, self.mentions.choices(examples)))
        if self.tagger:
            verbs = self.tagger.classifier
            if examples := verb_examples(labeler, stories, verbs.columns, self.tagger.verbless):
                batches.append((verbs, verbs.choices(examples)))
        return batches

    def state(self, prefix: str = "") -> tuple[storage.Meta, storage.Arrays]:
        """What `storage` saves, under keys that start with `prefix`."""
        meta, arrays = self.mentions.state(prefix + "mentions") if self.mentions else ({}, {})
        if self.tagger:
            verb_meta, verb_arrays = self.tagger.classifier.state(prefix + "verbs")
            meta |= verb_meta | {prefix + "verbless": self.tagger.verbless}
            arrays |= verb_arrays | {prefix + "order": self.tagger.order}
        return meta, arrays

    @classmethod
    def from_state(cls, meta: storage.Meta, arrays: storage.Arrays, prefix: str = "") -> "Weights":
        """The weights that `state` gave."""
        mentions, verbs = (
            Classifier.from_state(name, meta, arrays) if name in meta else None
            for name in (prefix + "mentions", prefix + "verbs")
        )
        verbless = meta.get(prefix + "verbless", False)
        tagger = StepTagger(verbs, arrays[prefix + "order"], verbless) if verbs else None
        return cls(mentions, tagger)

    @property
    def read_states(self) -> bool:
        """Whether they were trained on the encoder's states, and so are of no use without it."""
        classifiers = self.mentions, self.tagger and self.tagger.classifier
        return any(one and one.width > 3 * WIDTH for one in classifiers)

    def fits(self, script: Script) -> bool:
        """Whether the weights are for the script's participants, in its order."""
        return self.mentions is None or self.mentions.columns[1:] == list(script.participants)


@cache
def shipped_weights(script: str, method: str) -> Weights:
    """A bundled script's own weights, which are empty if it has no gold."""
    path = learned.FOLDER / method / f"{script}.npz"
    return Weights.from_state(*storage.load(path, learned.KIND)) if path.exists() else Weights()


@dataclass
class ScriptSet:
    """Labels a text by its one script, or by whichever of several the text belongs to."""

    method: str
    detects: bool
    scripts: dict[str, Script]
    bundled: list[str]
    """The scripts that are bundled ones, or unchanged copies of them."""
    trained: dict[str, Weights] = field(default_factory=dict)
    """Weights that take the place of the shipped ones."""
    edited: list[str] = field(default_factory=list)
    """The edited copies of bundled scripts. They keep the shipped weights, under their edits."""
    boilerplate: Sequence[str] = ()
    """That of the corpus at hand, beside what the scripts list. It is not saved."""

    def __post_init__(self) -> None:
        check_method(self.method)
        self._labelers: dict[tuple[str, Senses | None], Labeler] = {}
        self._steps = {name: ParaphrasedSteps(script) for name, script in self.scripts.items()}
        self._originals = {name: load_script(name) for name in self.edited}
        self._original_steps = {name: ListedSteps(one) for name, one in self._originals.items()}
        for name, weights in self.trained.items():
            self.set_weights(name, weights)

    @classmethod
    def load(cls, script: str | Sequence[str], method: str = "best") -> "ScriptSet":
        """From a bundled name, a path, a list of these to choose among, or "auto" for all."""
        known = bundled_scripts()
        sources: list[str] = []
        for entry in [script] if isinstance(script, str) else script:
            sources += known if entry == "auto" else [entry]
        scripts: dict[str, Script] = {}
        for source in dict.fromkeys(sources):
            found = load_script(source)
            if found.name in scripts:
                raise ScriptsError(
                    f"Two of the scripts are named '{found.name}', one of them in {source}. "
                    "Give each its own name."
                )
            scripts[found.name] = found
        if not scripts:
            raise ScriptsError("The list of scripts is empty. Name one, or use script='auto'.")
        detects = script == "auto" or not isinstance(script, str)
        return cls.of(scripts.values(), method, detects)

    @classmethod
    def of(cls, scripts: Iterable[Script], method: str, detects: bool = False) -> "ScriptSet":
        """From scripts with distinct names. A copy of a bundled one gets its weights."""
        named = {script.name: script for script in scripts}
        originals = {name: original_of(script) for name, script in named.items()}
        bundled = [name for name in named if originals[name] == named[name]]
        edited = [name for name in named if originals[name] and name not in bundled]
        return cls(method, detects, named, bundled, edited=edited)

    def __call__(
        self, analysis: Analysis, given: Given | None = None, senses: Senses | None = None
    ) -> Labeling:
        name = self.script_of(analysis.tree)
        if name is None:
            entities = resolve(analysis, given)
            aside = frozenset(boilerplate_in(analysis.tree, self.boilerplate))
            return Labeling(None, entities, [None] * len(entities), boilerplate=aside)
        return self.label(name, analysis, given, senses)

    def label(
        self,
        name: str,
        analysis: Analysis,
        given: Given | None = None,
        senses: Senses | None = None,
    ) -> Labeling:
        """The participants and the steps of a text that has this script."""
        labeling = self.labeler(name, senses)(analysis, given)
        phrases = (*self.scripts[name].boilerplate, *self.boilerplate)
        if boilerplate := boilerplate_in(analysis.tree, phrases):
            labeling = labeling.without(boilerplate)
        labels, tagger = labeling.labels(), self.tagger(name)
        by_file = self._steps[name]
        if tagger:
            steps = tagger(analysis, labels, by_file.listed(analysis, labels))
            if name in self._originals:
                files = by_file.listed, self._original_steps[name]
                steps = under_edits(steps, *(one.with_asides(analysis, labels) for one in files))
        else:
            steps = (by_file.listed if self.method == "wordnet" else by_file)(analysis, labels)
        return labeling._replace(steps={w: s for w, s in steps.items() if w not in boilerplate})

    def script_of(self, tree: Tree) -> str | None:
        """The name of the text's script, or None if it belongs to none."""
        if not self.detects:
            return next(iter(self.scripts))
        found = shipped_detector().probabilities(tree) if self.bundled or self.edited else {}
        known = {name: found[name] for name in (*self.bundled, *self.edited)}
        return detect(tree, list(self.scripts), known, lambda name: self.labeler(name).hypernyms)

    def labeler(self, name: str, senses: Senses | None = None) -> Labeler:
        """What labels one script's participants, made when first needed."""
        if (name, senses) not in self._labelers:
            script, original = self.scripts[name], self._originals.get(name)
            if self.method == "wordnet":
                labeler = Labeler(script, senses)
            elif original and (own := shipped_weights(name, self.method).mentions):
                labeler = EditedLabeler(script, original, senses, own, self.shared)
            else:
                own = self.weights(name).mentions
                labeler = learned.LearnedLabeler(script, senses, own, self.shared)
            self._labelers[name, senses] = labeler
        return self._labelers[name, senses]

    def tagger(self, name: str) -> StepTagger | None:
        """One script's learned tagger of steps. Without one, the steps are those that it lists."""
        return None if self.method == "wordnet" else self.weights(name).tagger

    def steps(self, name: str) -> list[str]:
        """The steps that can be found for one script."""
        tagger = self.tagger(name)
        return list(dict.fromkeys([*self.scripts[name].steps, *(tagger.steps if tagger else ())]))

    @property
    def shared(self) -> Classifier:
        """The learned method's classifier for any script."""
        return learned.shipped_shared(self.method)

    def weights(self, name: str) -> Weights:
        """A script's own weights."""
        if name in self.trained:
            return self.trained[name]
        if name not in (*self.bundled, *self.edited):
            return Weights()
        # A pipeline saved by another release may hold a bundled script with other labels.
        script, shipped = self.scripts[name], shipped_weights(name, self.method)
        if name in self.bundled and shipped.fits(script):
            return shipped
        if original := self._originals.get(name):
            has_steps = original.steps.keys() <= script.steps.keys()
            mentions = shipped.mentions if shipped.fits(script) else None
            return Weights(mentions, shipped.tagger if has_steps else None)
        return Weights()

    def set_weights(self, name: str, weights: Weights) -> None:
        """Label by these weights from now on."""
        if weights.read_states and self.method == "fast":
            raise ScriptsError(
                f"The weights for '{name}' were trained with the encoder, which method='fast' does "
                "not run. Keep method='best', or train them again with method='fast'."
            )
        self.trained[name] = weights
        self._originals.pop(name, None)
        self._labelers.clear()

    def state(self) -> tuple[storage.Meta, storage.Arrays]:
        """What `storage` saves: the scripts, and any weights that were trained for them."""
        scripts = [script.to_dict() for script in self.scripts.values()]
        meta = {"method": self.method, "detects": self.detects, "bundled": self.bundled}
        meta |= {"scripts": scripts, "trained": list(self.trained), "edited": self.edited}
        arrays: storage.Arrays = {}
        for number, weights in enumerate(self.trained.values()):
            own_meta, own_arrays = weights.state(f"{number}_")
            meta, arrays = meta | own_meta, arrays | own_arrays
        return meta, arrays

    @classmethod
    def from_state(
        cls, meta: storage.Meta, arrays: storage.Arrays, source: str = "The data"
    ) -> "ScriptSet":
        """The set that `state` gave."""
        scripts = {entry["name"]: Script.from_dict(entry, source) for entry in meta["scripts"]}
        names = enumerate(meta["trained"])
        trained = {name: Weights.from_state(meta, arrays, f"{n}_") for n, name in names}
        edited = meta.get("edited", [])
        return cls(meta["method"], meta["detects"], scripts, meta["bundled"], trained, edited)

    def __reduce__(self) -> tuple:
        # The labelers hold caches, which cannot be pickled.
        return self.from_state, self.state()
