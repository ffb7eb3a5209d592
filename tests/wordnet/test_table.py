import random

import pytest
from nltk.corpus import wordnet

from spacy_scripts.wordnet import definition, nouns


@pytest.mark.nltk_data
def test_every_synset_has_nltks_name_hypernyms_and_gloss():
    table, synsets = nouns(), list(wordnet.all_synsets("n"))
    names = [table.name(number) for number in range(len(table))]
    assert names == [synset.name() for synset in synsets]
    for number, synset in enumerate(synsets):
        above = synset.hypernyms() + synset.instance_hypernyms()
        assert {names[n] for n in table.hypernyms(number)} == {s.name() for s in above}
        assert table.category(number) == synset.lexname()
        assert definition(number).gloss == synset.definition()


@pytest.mark.nltk_data
def test_words_have_nltks_senses_counts_and_depths():
    table = nouns()
    assert table.words == sorted(wordnet.all_lemma_names("n"))
    for word in random.Random(0).sample(table.words, 1500) + ["check", "earth"]:
        lemmas = wordnet.lemmas(word, "n")
        synsets = list(dict.fromkeys(lemma.synset() for lemma in lemmas))
        assert [table.name(sense.synset) for sense in table.senses(word)] == [
            synset.name() for synset in synsets
        ]
        for sense, synset in zip(table.senses(word), synsets, strict=True):
            assert sense.tagged == max(x.count() for x in lemmas if x.synset() == synset)
            assert table.depth(sense.synset) == synset.max_depth()


def test_names_and_plurals():
    table = nouns()
    assert table.synset("server.n.01") == table.synset("waiter.n.01") is not None
    assert table.synset("waiter.n.09") is table.synset("waiter.v.01") is None
    forms = [table.dictionary_form(w) for w in ("Hot dogs", "knives", "berries", "glass", "xyzs")]
    assert forms == ["hot_dog", "knife", "berry", "glass", None]
