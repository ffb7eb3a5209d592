title: spacy-scripts
description: >-
  Script knowledge for spaCy. `all` needs no outside corpus. To run it on your own stories, add
  `. --vars.texts PATH --vars.script NAME_OR_FILE`. The commands that read InScript take its folder
  or zip from `--vars.inscript`, and the other corpora from the folder `--vars.corpora`.
  All but the commands of `all` need `pip install ".[experiments]"`.
  Scores go to metrics/, and shipped models to spacy_scripts/data/.

vars:
  texts: assets/restaurant.jsonl
  script: restaurant
  inscript: ../shared/inscript
  corpora: ../shared

directories: [corpus, training, metrics]

workflows:
  all: [annotate, train, cloze-evaluate]
  inscript: [inscript-parse, inscript-cloze, labeller-evaluate]
  coreference: [inscript-parse, coreferee-train, coreference-evaluate]
  frames: [framenet-fetch, framenet-convert, loglinear-evaluate, encoder-evaluate]

# A command with outputs is skipped while its deps are unchanged, so they list all of its data and
# code. A command without outputs always runs.
commands:
  # From texts to a scored predictor
  - name: annotate
    help: Find the participants and events of the texts
    script: ['python -m spacy_scripts extract "${vars.texts}" --script "${vars.script}" -o corpus/annotated.spacy']
  - name: train
    help: Train an event predictor on the annotated texts
    script: [python -m spacy_scripts train corpus/annotated.spacy -o training/predictor.npz]
    deps: &annotated [corpus/annotated.spacy, spacy_scripts]
    outputs: [training/predictor.npz]
  - name: cloze-evaluate
    help: Score the predictor and its baselines on the annotated texts, by narrative cloze
    script: [python -m spacy_scripts evaluate corpus/annotated.spacy -o metrics/cloze.json -o metrics/cloze.md]
    deps: *annotated
    outputs: [metrics/cloze.json, metrics/cloze.md]
  - name: report
    help: Draw the annotated texts as one HTML page
    script: [python -m spacy_scripts report corpus/annotated.spacy -o metrics/report.html]
    deps: *annotated
    outputs: [metrics/report.html]

  # Scores on InScript
  - name: inscript-parse
    help: Parse InScript once, on its gold tokens
    script: ['python -m research.corpora.inscript_parse "${vars.inscript}"']
  - name: inscript-cloze
    help: Run the paper's leave-one-out cloze experiment, and draw its figures
    script: ['python -m research.prediction.cloze "${vars.inscript}"']
  - name: labeller-evaluate
    help: Score participants, event types and script detection on the test stories
    script: ['python -m research.labeler.evaluate "${vars.inscript}"']
  - name: predictor-evaluate
    help: Score the shipped neural predictors on the test stories, beside the count models
    script: ['python -m research.prediction.evaluate "${vars.inscript}" "${vars.corpora}"']
  - name: predictor-transfer
    help: Score the predictor on real accounts, and on scenarios left out (after predictor-pretrain)
    script: ['python -m research.prediction.transfer "${vars.inscript}" "${vars.corpora}"']
  - name: induction-evaluate
    help: Induce each labeled MCScript scenario with weights from the others, and score the file
    script: ['python -m research.induction.evaluate "${vars.inscript}" "${vars.corpora}"']
  - name: detection-evaluate
    help: Score script "auto" on real reviews, on unrelated texts and on the test stories
    script: ['python -m research.labeler.detection evaluate "${vars.inscript}" "${vars.corpora}"']
  - name: coreferee-train
    help: Train weights for coreferee on the training stories, and install them
    script: ['python -m research.coreference.coreferee_train "${vars.inscript}"']
  - name: coreference-evaluate
    help: Score the clusters on the test stories, beside coreferee
    script: ['python -m research.coreference.evaluate "${vars.inscript}"']

  # Scores on real text
  - name: real-text-evaluate
    help: Score events, status, states, pronouns and the restaurant script on EWT, LitBank and reviews
    script: ['python -m research.encoder.evaluate "${vars.corpora}"']
  - name: textacy-evaluate
    help: Score textacy's triples on the same events of EWT (extra `peers`)
    script: ['python -m research.encoder.textacy_evaluate "${vars.corpora}"']

  # Scores on FrameNet
  - name: framenet-fetch
    help: Install FrameNet 1.7 from conda-forge, if NLTK lacks it
    script: [python -m spacy_scripts.fetch framenet_v17]
  - name: framenet-convert
    help: Convert FrameNet's lexicon, and parse its documents
    script: [python -m research.corpora.framenet_convert documents]
    deps: &converter [
      research/corpora/framenet.py, research/corpora/framenet_convert.py, spacy_scripts/layers.py,
      spacy_scripts/frames/lexicon.py, spacy_scripts/frames/types.py, spacy_scripts/frames/views.py]
    outputs: [corpus/framenet/lexicon.json, corpus/framenet/train.spacy, corpus/framenet/dev.spacy, corpus/framenet/test.spacy]
  - name: framenet-exemplars
    help: Parse FrameNet's example sentences (the commands that need them call this)
    script: [python -m research.corpora.framenet_convert exemplars]
    deps: *converter
    outputs: [corpus/framenet/exemplars]
  - name: loglinear-evaluate
    help: Score and time the log-linear frame parser on the test documents
    script: [python -m research.frames.evaluate loglinear]
  - name: encoder-evaluate
    help: Score and time the encoder frame parser on the test documents
    script: [python -m research.frames.evaluate best]
  - name: frames-everyday-evaluate
    help: Score both frame parsers on reviews, accident reports and stories
    script:
      - 'python -m research.frames.everyday best "${vars.inscript}" "${vars.corpora}"'
      - 'python -m research.frames.everyday loglinear "${vars.inscript}" "${vars.corpora}"'
  - name: loglinear-baselines
    help: Score the slides' two earlier systems beside the log-linear frame parser
    script: [python -m research.frames.baselines]
  - name: loglinear-ablations
    help: Measure what each kind of feature and the exemplars add, on the development documents
    script:
      - &exemplars python -m spacy project run framenet-exemplars
      - python -m spacy_scripts.fetch wordnet brown gutenberg webtext
      - python -m research.frames.ablations

  # The shipped models
  - name: wordnet-compile
    help: Compile NLTK's WordNet into the tables of nouns and verbs
    script: [python -m spacy_scripts.fetch wordnet, python -m research.wordnet.compiler]
  - name: labeller-vectors
    help: Shrink en_core_web_lg's word vectors into the labeler's own
    script: [python -m spacy_scripts.fetch en_core_web_lg, python -m research.labeler.vectors]
  - name: story-encoder-train
    help: Train the encoder of method "best" (extra `train`); then run labeller-train
    script: [python -m spacy_scripts.fetch en_core_web_sm, 'python -m research.encoder.train "${vars.inscript}" "${vars.corpora}"']
  - name: labeller-train
    help: Train the resolver and the labeler on InScript and the restaurant stories
    script: ['python -m research.labeler.train "${vars.inscript}" "${vars.corpora}"']
  - name: detection-train
    help: Train the detector of script "auto"
    script: ['python -m research.labeler.detection train "${vars.inscript}" "${vars.corpora}"']
  - name: induction-train
    help: Train the models of induction and of paraphrases on MCScript (after labeller-train)
    script: ['python -m research.induction.train "${vars.inscript}" "${vars.corpora}"']
  - name: counts-train
    help: Train the count models and the steps of the bundled scripts
    script: ['python -m research.prediction.counts_train "${vars.inscript}"']
  - name: predictor-pretrain
    help: Pretrain the model of everyday events (extra `train`); then run predictor-train
    script: ['python -m research.prediction.pretrain "${vars.inscript}" "${vars.corpora}"']
  - name: predictor-train
    help: Train the neural predictor of the bundled scripts
    script: ['python -m research.prediction.train "${vars.inscript}" "${vars.corpora}"']
  - name: loglinear-words
    help: Compile the log-linear frame parser's table of words
    script: [python -m spacy_scripts.fetch en_core_web_lg wordnet brown gutenberg webtext, python -m research.frames.word_table]
  - name: frames-prepositions
    help: Count the role that each preposition marks in each frame
    script: [*exemplars, python -m research.frames.prepositions]
  - name: loglinear-train
    help: Train the log-linear frame parser; then run loglinear-calibrate
    script: [*exemplars, python -m research.frames.train_loglinear]
  - name: loglinear-calibrate
    help: Teach the log-linear frame parser, from the encoder one, when no frame fits
    script: [*exemplars, 'python -m research.frames.calibrate_loglinear "${vars.inscript}" "${vars.corpora}"']
  - name: encoder-train
    help: Train the encoder frame parser, and tune it on the development texts (extras `train`, `experiments`)
    script: [*exemplars, 'python -m research.frames.train_encoder "${vars.inscript}" "${vars.corpora}"']

  - name: gravity-train
    help: Train the report's measure of gravity on the encoder's sentence vectors
    script: ['python -m research.report.train "${vars.corpora}"']

  # The report
  - name: report-evaluate
    help: Score the ranking on planted incidents, and the differences on shuffled and planted groups
    script:
      - 'python -m research.report.evaluate ranking "${vars.corpora}" test'
      - 'python -m research.report.evaluate groups "${vars.corpora}/accounts/airline.csv" Recommended flight'

  # Speed
  - name: benchmark-components
    help: Time the components beside the plain stack (needs spacy-wordnet and coreferee's weights)
    script: [python -m spacy_scripts.fetch wordnet brown gutenberg webtext, python -m research.benchmarks.components]
  - name: benchmark-commands
    help: Time the commands beside spaCy alone, a long story's memory, and leave-one-out
    script: [python -m spacy_scripts.fetch gutenberg, 'python -m research.benchmarks.commands "${vars.inscript}"']
  - name: benchmark-counts
    help: Time the count models on a million synthetic chains
    script: [python -m research.benchmarks.counts]
