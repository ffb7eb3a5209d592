"""Coreference chains that an earlier component or the user has put on a Doc."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, SpanGroup

from ..analysis import Tree
from ..errors import ScriptsError
from . import coreferee

SPAN_PREFIX = "coref_clusters_"

Offsets = tuple[int, int]


class Given(NamedTuple):
    """Chains from another source, by the words of a tree."""

    chain_of: dict[int, int]
    """The number of the chain that each mention's head is in."""
    distinct: bool = True
    """Whether two chains are surely two entities. coreferee's are not: it seldom links nouns."""
    members: dict[int, list[int]] = {}
    """For a chain with a mention such as "the waiter and my wife", the heads of the conjuncts."""

    @classmethod
    def on(cls, doc: Doc, tree: Tree) -> "Given | None":
        """The Doc's chains, if it has any: its span groups, fastcoref's or coreferee's."""
        groups = [spans for key, spans in doc.spans.items() if key.startswith(SPAN_PREFIX)]
        if groups:
            return cls.of_spans(tree, list(map(_offsets, groups)))
        if Doc.has_extension("coref_clusters") and doc._.coref_clusters is not None:
            return cls.of_spans(tree, _fastcoref_chains(doc._.coref_clusters))
        chains = coreferee.chains(doc)
        return None if chains is None else cls.of_tokens(tree, chains, distinct=False)

    @classmethod
    def of_tokens(
        cls, tree: Tree, chains: Iterable[Iterable[int]], distinct: bool = True
    ) -> "Given":
        """From the head token of each mention."""
        words = token_heads(tree)
        chain_of = {words[t]: n for n, chain in enumerate(chains) for t in chain if t in words}
        return cls(chain_of, distinct)

    @classmethod
    def of_spans(cls, tree: Tree, chains: Sequence[Sequence[Offsets]]) -> "Given":
        """From the character offsets of each mention."""
        mentions = [(words_in(tree, *span), n) for n, chain in enumerate(chains) for span in chain]
        chain_of, members = {}, {}
        # Of two mentions with one head, the shorter comes last and keeps it.
        for words, chain in sorted(mentions, key=lambda mention: -len(mention[0])):
            if words:
                head = head_of(tree, words)
                conjuncts = [word for word in tree.conjuncts(head) if word in words]
                if len(conjuncts) > 1:
                    members[chain] = conjuncts
                else:
                    chain_of[head] = chain
        return cls(chain_of, members=members)


def words_in(tree: Tree, start: int, end: int) -> range:
    """The words that overlap a range of characters."""
    first = bisect_right(tree.ends, start)
    return range(first, bisect_left(tree.starts, end) if start < end else first)


def head_of(tree: Tree, words: range) -> int:
    """The first of the words that are nearest to the root, as with `Span.root`."""

    def depth(word: int) -> int:
        steps = 0
        while tree.heads[word] != word and steps < len(tree):
            word, steps = tree.heads[word], steps + 1
        return steps

    tops = [word for word in words if tree.heads[word] == word or tree.heads[word] not in words]
    return tops[0] if len(tops) == 1 else min(tops or words, key=depth)


def token_heads(tree: Tree) -> dict[int, int]:
    """The head word of each token. A merged token has several words, and whitespace has none."""
    tokens = tree.tokens
    return {
        tokens[word]: word
        for word, head in enumerate(tree.heads)
        if head == word or tokens[head] != tokens[word]
    }


def _offsets(spans: SpanGroup) -> list[Offsets]:
    try:
        return [(span.start_char, span.end_char) for span in spans]
    except IndexError as error:  # spaCy does not update a span group when tokens are merged.
        raise ScriptsError(
            f"doc.spans['{spans.name}'] points past the end of the Doc, whose tokens were merged "
            "after it was set. Merge tokens before the coreference component, or after ours."
        ) from error


def _fastcoref_chains(clusters: Any) -> list[list[Offsets]]:
    """fastcoref gives each mention's character offsets, or None where it cannot place one."""
    chains = [[mention for mention in cluster if mention is not None] for cluster in clusters]
    for chain in chains:
        for mention in chain:
            # Other packages put Spans or token indexes under the same name.
            if not isinstance(mention, tuple | list) or mention[0] >= mention[-1]:
                raise ScriptsError(
                    f"`doc._.coref_clusters` holds {mention!r}, and not a mention's character "
                    "offsets as fastcoref gives them. Copy each chain's Spans to "
                    f"doc.spans['{SPAN_PREFIX}1'], doc.spans['{SPAN_PREFIX}2'] and so on."
                )
    return chains
