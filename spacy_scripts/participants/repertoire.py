"""The scripts that one component knows, with a labeler for each."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .. import storage
from ..analysis.tree import Tree
from ..clusters import Given, Resolver
from ..errors import ScriptsError, did_you_mean
from ..scripts import Script, bundled_scripts, load_script
from .detection import detect, shipped_topics
from .hypernyms import Senses
from .labeler import Labeler, Labeling
from .learned.labeler import LearnedLabeler
from .learned.weights import Weights, shipped

METHODS = ("best", "wordnet")
KIND = "participant labeller"


@dataclass
class Repertoire:
    """Labels a text by its one script, or by whichever of several the text belongs to."""

    method: str
    detects: bool
    scripts: dict[str, Script]
    bundled: list[str]
    """The scripts that have shipped weights and topics, unlike a file of the same name."""
    trained: dict[str, Weights] = field(default_factory=dict)
    """Weights that take the place of the shipped ones."""
    _labelers: dict[tuple[str, Senses | None], Labeler] = field(default_factory=dict)

    @classmethod
    def load(cls, script: str | Sequence[str], method: str = "best") -> "Repertoire":
        """From a bundled name, a path, a list of these to choose among, or "auto" for all."""
        if method not in METHODS:
            raise ScriptsError(
                f"'participant_labeler' has no method '{method}', only 'best' and 'wordnet'. "
                + did_you_mean(method, METHODS)
            )
        known = bundled_scripts()
        listed = [script] if isinstance(script, str) else script
        sources = list(dict.fromkeys(n for s in listed for n in (known if s == "auto" else [s])))
        scripts: dict[str, Script] = {}
        for source in sources:
            found = load_script(source)
            if scripts.setdefault(found.name, found) is not found:
                raise ScriptsError(
                    f"Two of the scripts are named '{found.name}', one of them in {source}. "
                    "Give each its own name."
                )
        if not scripts:
            raise ScriptsError("The list of scripts is empty. Name one, or use script='auto'.")
        detects = script == "auto" or not isinstance(script, str)
        return cls(method, detects, scripts, [source for source in sources if source in known])

    def __call__(
        self, tree: Tree, given: Given | None = None, senses: Senses | None = None
    ) -> Labeling:
        name = self.script_of(tree)
        if name is None:
            entities = Resolver.shipped()(tree, given)
            return Labeling(None, entities, [None] * len(entities), {})
        return self.labeler(name, senses)(tree, given)

    def script_of(self, tree: Tree) -> str | None:
        """The name of the text's script, or None if it belongs to none."""
        if not self.detects:
            return next(iter(self.scripts))
        cosines = shipped_topics().cosines(tree) if self.bundled else {}
        cosines = {name: cosines[name] for name in self.bundled}
        return detect(tree, list(self.scripts), cosines, lambda name: self.labeler(name).hypernyms)

    def labeler(self, name: str, senses: Senses | None = None) -> Labeler:
        """The labeler of one script, made when first needed."""
        if (name, senses) not in self._labelers:
            script = self.scripts[name]
            self._labelers[name, senses] = (
                LearnedLabeler(script, senses, self.weights(name))
                if self.method == "best"
                else Labeler(script, senses)
            )
        return self._labelers[name, senses]

    def weights(self, name: str) -> Weights:
        """A script's own weights."""
        if name in self.trained or name not in self.bundled:
            return self.trained.get(name, Weights())
        # A pipeline saved by another release may hold the script with other labels.
        weights = shipped(name)
        labels = ["", *self.scripts[name].participants]
        return weights if weights.mentions and weights.mentions.columns == labels else Weights()

    def set_weights(self, name: str, weights: Weights) -> None:
        """Label by these weights from now on."""
        self.trained[name] = weights
        self._labelers.clear()

    def to_bytes(self) -> bytes:
        """The scripts, and any weights that were trained for them."""
        scripts = [script.to_dict() for script in self.scripts.values()]
        meta = {"method": self.method, "detects": self.detects, "bundled": self.bundled}
        meta |= {"scripts": scripts, "trained": list(self.trained)}
        arrays: storage.Arrays = {}
        for number, weights in enumerate(self.trained.values()):
            own_meta, own_arrays = weights.state(f"{number}_")
            meta, arrays = meta | own_meta, arrays | own_arrays
        return storage.pack(KIND, meta, arrays)

    @classmethod
    def from_bytes(cls, data: bytes, source: str = "The data") -> "Repertoire":
        """What `to_bytes` saved."""
        meta, arrays = storage.unpack(KIND, data, source)
        scripts = {entry["name"]: Script.from_dict(entry, source) for entry in meta["scripts"]}
        names = enumerate(meta["trained"])
        trained = {name: Weights.from_state(meta, arrays, f"{n}_") for n, name in names}
        return cls(meta["method"], meta["detects"], scripts, meta["bundled"], trained)

    def __reduce__(self) -> tuple:
        return self.from_bytes, (self.to_bytes(),)
