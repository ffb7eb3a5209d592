title: spacy-scripts
description: >-
  Script knowledge for spaCy. `all` needs no outside corpus. To run it on your own stories, add
  `. --vars.texts PATH --vars.script NAME_OR_FILE`. The commands that read InScript take its folder
  or zip from `--vars.inscript`. Those that train a shipped model write it under spacy_scripts/data/.

vars:
  texts: assets/restaurant.jsonl
  script: restaurant
  inscript: ../shared/inscript

directories: [corpus, training, metrics]

workflows:
  all: [annotate, train, cloze-evaluate]
  inscript: [inscript-parse, inscript-cloze, labeller-evaluate]
  coreference: [inscript-parse, coreferee-train, coreference-evaluate]
  frames: [framenet-fetch, framenet-convert, loglinear-evaluate, encoder-evaluate]

# InScript is in no command's deps, since our own message says where to get it if it is missing.
commands:
  - name: fetch
    help: Install en_core_web_md from conda-forge, if it is missing
    script:
      - python -m spacy_scripts.fetch en_core_web_md

  # From texts to a scored predictor

  - name: annotate
    help: Find the participants and events of the texts
    script:
      - python -m spacy_scripts extract "${vars.texts}" --script "${vars.script}" -o corpus/annotated.spacy
    deps: ["${vars.texts}"]
    outputs: [corpus/annotated.spacy]
    no_skip: true # The script may be a name or a file, so deps cannot watch it.

  - name: train
    help: Train an event predictor on the annotated texts
    script:
      - python -m spacy_scripts train corpus/annotated.spacy -o training/predictor.npz
    deps: [corpus/annotated.spacy, spacy_scripts/prediction]
    outputs: [training/predictor.npz]

  - name: cloze-evaluate
    help: Score the predictor and its baselines on the annotated texts, by narrative cloze
    script:
      - python -m spacy_scripts evaluate corpus/annotated.spacy -o metrics/cloze.json -o metrics/cloze.md
    deps: [corpus/annotated.spacy, spacy_scripts/prediction, spacy_scripts/evaluation]
    outputs: [metrics/cloze.json, metrics/cloze.md]

  - name: report
    help: Draw the annotated texts as one HTML page
    script:
      - python -m spacy_scripts report corpus/annotated.spacy -o metrics/report.html
    deps: [corpus/annotated.spacy, spacy_scripts/prediction, spacy_scripts/report]
    outputs: [metrics/report.html]

  # Measuring on InScript

  - name: inscript-parse
    help: Parse InScript once, on its gold tokens
    script:
      - python -m research.corpora.inscript_parse "${vars.inscript}"

  - name: inscript-cloze
    help: Run the paper's leave-one-out cloze experiment, and draw its figures
    script:
      - python -m research.prediction.cloze "${vars.inscript}"
    deps: [spacy_scripts]
    outputs: [metrics/inscript-cloze/cloze.json, metrics/inscript-cloze/cloze.md]

  - name: labeller-evaluate
    help: Score participants, event types and script detection on InScript's test stories
    script:
      - python -m research.labeler.evaluate "${vars.inscript}"
    deps: [spacy_scripts]
    outputs: [metrics/labeller.json]

  - name: labeller-frames
    help: Measure whether frames help to tell event types, on InScript's development stories
    script:
      - python -m research.labeler.frames_study "${vars.inscript}"
    deps: [spacy_scripts]
    outputs: [metrics/labeler-frames.json]

  - name: predictor-evaluate
    help: Score the shipped neural predictors on InScript's test stories, beside the count models
    script:
      - python -m research.prediction.evaluate "${vars.inscript}"
    deps: [spacy_scripts]
    outputs: [metrics/predictor/test.json, metrics/predictor/test.md]

  - name: predictor-study
    help: Score the neural predictor trained on 10, 30 and all stories, and with frames
    script:
      - python -m research.prediction.study "${vars.inscript}"
    deps: [spacy_scripts]
    outputs: [metrics/predictor/study.json, metrics/predictor/study.md]

  - name: induction-evaluate
    help: Induce each script from InScript's raw training stories, and score it on the test stories
    script:
      - python -m research.induction.evaluate "${vars.inscript}"
    deps: [spacy_scripts]
    outputs: [metrics/induction]

  - name: coreferee-train
    help: Train weights for coreferee on InScript's training stories, and install them
    script:
      - python -m research.coreference.coreferee_train "${vars.inscript}"
    deps: [research/coreference/coreferee_train.py]

  - name: coreference-evaluate
    help: Score the clusters on InScript's test stories, beside coreferee
    script:
      - python -m research.coreference.evaluate "${vars.inscript}"
    deps: [spacy_scripts/clusters]
    outputs: [metrics/coreference.json, metrics/coreference.md]
    no_skip: true # coreferee's weights lie outside the project.

  # Training the shipped models for scripts

  - name: wordnet-compile
    help: Compile NLTK's WordNet into the shipped table of nouns
    script:
      - python -m spacy_scripts.fetch wordnet
      - python -m research.wordnet.compiler
    deps: [research/wordnet/compiler.py]
    outputs: [spacy_scripts/data/wordnet]

  - name: labeller-vectors
    help: Shrink en_core_web_lg's word vectors into the labeller's own
    script:
      - python -m spacy_scripts.fetch en_core_web_lg
      - python -m research.labeler.vectors
    deps: [research/labeler/vectors.py]
    outputs: [spacy_scripts/data/labeler/vectors.npz]

  - name: labeller-train
    help: Train the resolver and the labeller on InScript
    script:
      - python -m research.labeler.train "${vars.inscript}"
    deps: [assets, spacy_scripts/clusters, spacy_scripts/participants, spacy_scripts/data/scripts]
    outputs: [spacy_scripts/data/resolver.npz, spacy_scripts/data/labeler]

  - name: counts-train
    help: Train the count models and the steps of the bundled scripts
    script:
      - python -m research.prediction.counts_train "${vars.inscript}"
    deps: [assets/restaurant.jsonl, spacy_scripts]
    outputs: [spacy_scripts/data/predictors]

  - name: predictor-train
    help: Train the neural predictor of the bundled scripts
    script:
      - python -m research.prediction.train "${vars.inscript}"
    deps: [assets/restaurant.jsonl, spacy_scripts]
    outputs: [spacy_scripts/data/predictors/bundled.neural.npz]

  # Frames

  - name: framenet-fetch
    help: Install FrameNet 1.7 from conda-forge, if NLTK lacks it
    script:
      - python -m spacy_scripts.fetch framenet_v17

  - name: framenet-convert
    help: Convert FrameNet to a lexicon and parsed Docs
    script:
      - python -m research.corpora.framenet_convert
    deps: [research/corpora/framenet.py, research/corpora/framenet_convert.py]
    outputs: [corpus/framenet/lexicon.json, corpus/framenet/train.spacy, corpus/framenet/test.spacy]

  - name: loglinear-words
    help: Compile the log-linear frame parser's table of words
    script:
      - python -m spacy_scripts.fetch wordnet brown gutenberg webtext
      - python -m research.frames.loglinear_words
    deps: [research/frames/loglinear_words.py]
    outputs: [spacy_scripts/data/frames/words.npz]

  - name: loglinear-train
    help: Train the log-linear frame parser
    script:
      - python -m research.frames.loglinear_train
    deps: [corpus/framenet/train.spacy, spacy_scripts/frames/loglinear, spacy_scripts/data/frames/words.npz]
    outputs: [spacy_scripts/data/frames/loglinear.npz]

  - name: loglinear-evaluate
    help: Score and time the log-linear frame parser on FrameNet's test documents
    script:
      - python -m research.frames.evaluate loglinear
    deps: [corpus/framenet/test.spacy, spacy_scripts]
    outputs: [metrics/frames-loglinear-test.json]

  - name: loglinear-baselines
    help: Score the slides' two earlier systems beside the log-linear frame parser
    script:
      - python -m research.frames.baselines
    deps: [corpus/framenet/test.spacy, spacy_scripts]
    outputs: [metrics/frames-baselines-test.json]

  - name: loglinear-ablations
    help: Measure what each kind of feature and the exemplars add, on the development documents
    script:
      - python -m research.frames.ablations
    deps: [corpus/framenet/train.spacy, spacy_scripts]
    outputs: [metrics/frames-ablations.json]

  - name: encoder-train
    help: Train the encoder frame parser, and tune it on the development documents (extra `train`)
    script:
      - python -m research.frames.encoder_exemplars
      - python -m research.frames.encoder_train
      - python -m research.frames.encoder_tune
    deps: [corpus/framenet/train.spacy, spacy_scripts/frames/encoder]
    outputs: [spacy_scripts/data/frames/encoder.npz]

  - name: encoder-evaluate
    help: Score and time the encoder frame parser on FrameNet's test documents
    script:
      - python -m research.frames.evaluate best
      - python -m research.frames.encoder_units
    deps: [corpus/framenet/test.spacy, spacy_scripts]
    outputs: [metrics/frames-best-test.json, metrics/frames-best-units-test.json]

  # Speed. A timing is never skipped.

  - name: benchmark-components
    help: Time the components beside the plain stack (needs spacy-wordnet and coreferee's weights)
    script:
      - python -m spacy_scripts.fetch wordnet brown gutenberg webtext
      - python -m research.benchmarks.components
    outputs: [metrics/components.json]
    no_skip: true

  - name: benchmark-commands
    help: Time each command beside the plain stack (needs spacy-wordnet and coreferee's weights)
    script:
      - python -m spacy_scripts.fetch wordnet brown gutenberg webtext
      - python -m research.benchmarks.commands
    outputs: [metrics/commands.json, metrics/commands.md]
    no_skip: true

  - name: benchmark-folds
    help: Time leave-one-out by subtracting counts, beside retraining for each fold
    script:
      - python -m research.benchmarks.folds "${vars.inscript}"
    outputs: [metrics/inscript-cloze/speed.json]
    no_skip: true

  - name: benchmark-counts
    help: Time the count models on a million synthetic chains
    script:
      - python -m research.benchmarks.counts
    outputs: [metrics/counts.json]
    no_skip: true

  - name: benchmark-frames
    help: Time the frame parser beside a model of frame-semantic-transformer's size (extra `train`)
    script:
      - python -m research.benchmarks.frames
    deps: [corpus/framenet/test.spacy]
    outputs: [metrics/frames-speed.json]
    no_skip: true
