"""Models of what happens in a script. They see chains of plain values and know nothing of spaCy."""

DEFAULT = "neural"
METHODS = {
    "neural": "neural:NeuralPredictor",
    "ple_bigram": "ple_bigram:PLEBigram",
    "multi_argument": "multi_argument:MultiArgument",
    "pair_bigram": "pair_bigram:PairBigram",
    "participant_unigram": "unigram:ParticipantUnigram",
    "unigram": "unigram:Unigram",
}
"""Each method's module and class. They stand here so that `--help` can list them at once."""
