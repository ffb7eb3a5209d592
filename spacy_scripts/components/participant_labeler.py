from spacy.pipeline import Pipe

from .. import layers
from ..clusters import Given
from ..events import views as events
from ..participants import views
from ..participants.labeller import Labeller
from ..scripts import load_script
from ..syntax.checks import require_parse
from ..syntax.tree import Tree


class ParticipantLabeler(Pipe):
    def __init__(self, nlp, name, *, script, method):
        self.name = name
        self.script = script
        self.labeller = Labeller(load_script(script))

    def __reduce__(self):
        return _make, (self.name, self.script)

    def __call__(self, doc):
        require_parse(doc, self.name)
        tree = Tree(doc)
        layers.clear(doc, events.LAYER)
        views.store(doc, tree, self.labeller(tree, Given.on(doc)))
        return doc


def _make(name, script):
    return ParticipantLabeler(None, name, script=script, method="best")
