title: spacy-scripts
description: >-
  Script knowledge for spaCy. `all` needs no outside corpus. To run it on your own stories:
  `spacy project run all . --vars.texts PATH --vars.script NAME_OR_FILE`.

vars:
  texts: assets/restaurant.jsonl
  script: restaurant
  inscript: ../shared/inscript

directories: [corpus, training, metrics]

workflows:
  all: [annotate, train, evaluate]

commands:
  - name: fetch
    help: Install en_core_web_md from conda-forge, if it is missing
    script:
      - python -m spacy_scripts.fetch en_core_web_md

  - name: annotate
    help: Find the participants and events of the texts
    script:
      - python -m spacy_scripts extract "${vars.texts}" --script "${vars.script}" -o corpus/stories.spacy
    deps: ["${vars.texts}"]
    outputs: [corpus/stories.spacy]
    # The script may be a name or a file, so it cannot be listed in deps.
    no_skip: true

  - name: train
    help: Train an event predictor on the annotated texts
    script:
      - python -m spacy_scripts train corpus/stories.spacy -o training/predictor.npz
    deps: [corpus/stories.spacy, spacy_scripts/prediction]
    outputs: [training/predictor.npz]

  - name: evaluate
    help: Score the predictor and its baselines by narrative cloze
    script:
      - python -m spacy_scripts evaluate corpus/stories.spacy -o metrics/cloze.json -o metrics/cloze.md
    deps: [corpus/stories.spacy, spacy_scripts/prediction, spacy_scripts/evaluation]
    outputs: [metrics/cloze.json, metrics/cloze.md]
