import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin, Span

from spacy_scripts import api
from spacy_scripts.api.plan import encode_chain
from spacy_scripts.chains import Chain, decode
from spacy_scripts.cli.commands import app
from spacy_scripts.errors import ScriptsError
from spacy_scripts.events import chain_of
from spacy_scripts.prediction import methods
from spacy_scripts.scripts import load_script
from spacy_scripts.steps.usual import Steps

COMMANDS = [command.callback.__name__ for command in app.registered_commands]


@pytest.fixture(scope="module")
def chains(annotated):
    vocab = spacy.blank("en").vocab
    docs = [next(story.doc.get_docs(vocab)) for story in api.Corpus(annotated)]
    found = [chain_of(doc, str(doc.user_data["id"])) for doc in docs]
    assert [decode(Chain, encode_chain(doc)) for doc in docs] == found
    return found


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help_and_a_python_equivalent(run, name):
    assert "Usage" in run(f"{name} --help").stdout
    assert getattr(api, name).__doc__ and name in dir(api)


def test_training_in_shards_gives_the_model_of_the_whole(run, annotated, chains):
    run(f"train {annotated} --method ple_bigram -o model.npz --workers 2")
    whole = methods.train(chains, "ple_bigram")
    before = chains[0].ples[:3]
    assert methods.load("model.npz").rank(before, k=1000) == whole.rank(before, k=1000)


def test_evaluate(run, annotated):
    result = run(f"evaluate {annotated} --method unigram --method ple_bigram -o a.json -o m/a.md")
    scores = json.loads(Path("a.json").read_text())["cloze"]
    assert list(scores) == ["unigram", "ple_bigram"]
    assert f"{scores['ple_bigram']['r@10']:.3f}" in result.stdout
    assert Path("m/a.md").read_text(encoding="utf-8") == result.stdout


def test_evaluate_scores_the_labels_where_there_is_gold(run, md):
    docs = list(md.pipe(["I paid the bill. I left."] * 3))
    for doc in docs[:2]:
        labels = {0: "customer", 3: "menu", 5: "customer"}
        doc.spans["participants"] = [Span(doc, i, i + 1, label) for i, label in labels.items()]
    DocBin(docs=docs).to_disk("gold.spacy")
    result = run("evaluate gold.spacy -s restaurant --method unigram")
    assert result.stdout.endswith("| Participants | 0.667 | 0.667 | 0.667 |\n")


def test_predict_asks_the_model_about_each_kind_of_gap(run, chains):
    model = methods.train(chains, "ple_bigram")
    model.save("model.npz")
    asked = []
    rank = model.rank

    def sides(text, **options):
        model.rank = lambda *two, **more: asked.append(two) or rank(*two, **more)
        found = api.predict(text, script="restaurant", model=model, **options)
        return [[event.verb for event in side] for side in asked[-1]], found

    assert sides("We sat down. We ordered.")[0] == [["sit", "order"], []]
    assert sides("We sat down. ___. We paid.")[0] == [["sit"], ["pay"]]
    assert sides("_____ We paid.")[0] == [[], ["pay"]]
    verbs, found = sides("We sat down. The waiter ___ the bill. We paid.", k=100)
    assert verbs == [["sit"], ["pay"]]
    assert {(candidate.subj, candidate.dobj) for candidate in found} == {("waiter", "bill")}
    assert sum(candidate.probability for candidate in found) == pytest.approx(1)

    result = run("predict - -s restaurant -m model.npz --participant waiter -k 2", stdin="We sat.")
    expected = api.predict("We sat.", script="restaurant", model=model, participant="waiter", k=2)
    assert result.stdout.splitlines() == [f"{c.probability:.3f}\t{c}" for c in expected]


@pytest.mark.parametrize(
    "text",
    [
        "The ___ brought soup.",
        "My ___ ordered the fish.",
        "The ___ was cold.",
        "The friendly ___ brought the soup.",
        "The ___ waiter brought soup.",
        "The waiter ___ brought soup.",
        "The waiter brought ___.",
        "The waiter brought the ___.",
        "I gave the ___ a tip.",
        "We sat at ___.",
        "The waiter re___ the glass.",
    ],
)
def test_predict_refuses_a_gap_that_is_no_verb(text):
    with pytest.raises(ScriptsError, match="reads as neither"):
        api.predict(text, script="restaurant")


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("The waiter quickly ___ the soup.", "waiter"),
        ("We sat down and ___ the menu.", "customer"),
        ("After we ___, the waiter came.", "customer"),
        ("Then I ___.", "customer"),
    ],
)
def test_predict_keeps_the_participants_of_a_hidden_verb(text, subject):
    assert {found.subj for found in api.predict(text, script="restaurant")} == {subject}
    pairs = api.predict(text, script="restaurant", participant=subject)
    assert {found.slot for found in pairs} == {"subj"}
    with pytest.raises(ScriptsError, match="does not have cook"):
        api.predict(text, script="restaurant", participant="cook")


def test_a_model_stops_a_job_on_stories_of_another_script(run, annotated):
    methods.shipped("bus", "unigram").save("bus.npz")
    Path("in.txt").write_text("The waiter brought the menu. We ordered pasta, and paid the bill.")
    old = Path(__file__).parents[1] / "data" / "format-1" / "ple_bigram.npz"
    for line in f"{annotated} -m bus.npz", "in.txt -s auto -m bus.npz", f"{annotated} -m {old}":
        assert "trained with another script" in run(f"extract {line} -o out.csv", code=1).stderr
        assert not Path("out.csv").exists()


def test_a_trained_model_carries_its_script_and_its_usual_steps(run, annotated, chains):
    run(f"train {annotated} --method unigram -o model.npz")
    predictor = spacy.blank("en").add_pipe("event_predictor", config={"model": "model.npz"})
    prior = list(load_script("restaurant").steps)
    assert predictor.typical_order() == Steps.learn(chains, prior).order()


def test_induce_check_senses_and_report(run, annotated):
    run(f"induce {annotated} --participants 'waiter, bill' -o dinner.yml")
    script = load_script("dinner.yml")
    assert script.name == "dinner" and {"waiter", "bill"} <= set(script.participants)
    printed = run(f"induce {annotated} --participants waiter,bill --name dinner").stdout
    assert printed == Path("dinner.yml").read_text(encoding="utf-8")
    assert "waiter" in run(f"check dinner.yml {annotated}").stdout
    assert "waiter.n.01" in run("senses waiter").stdout
    run(f"report {annotated} --method ple_bigram --title 'Dinners out'")
    assert "Dinners out" in Path("report.html").read_text(encoding="utf-8")


def test_predict_and_report_read_markup(run):
    plain = "We didn't sit.\nThe waiter ___ the menu. We paid."
    scraped = "<span>We didn&#39;t sit.</span><br />The waiter ___ the menu. We paid."
    assert api.predict(scraped, script="restaurant") == api.predict(plain, script="restaurant")
    pages = []
    for text in plain, scraped:
        Path("in.json").write_text(json.dumps([text.replace("___", "brought"), "I left."]))
        pages.append(api.report("in.json", script="restaurant", method="unigram"))
    assert pages[0] == pages[1]


def test_a_text_file_of_many_stories_gets_a_hint(run):
    Path("all.txt").write_text("I paid the bill.\nWe left.\n")
    command = "train all.txt -s restaurant --method unigram -o model.npz"
    assert "Warning: The input is one story" in run(command).stderr
    assert "Warning" not in run(f"{command} --split lines").stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("extract missing.csv -s bus", "no file or folder 'missing.csv'"),
        ("extract in.csv", "Give --script"),
        ("extract in.csv -s restarant", "Did you mean 'restaurant'"),
        ("extract in.csv -s bus -o in.csv", "would change the input"),
        ("extract in.csv -s bus -o out.xlsx", "End the name with"),
        ("extract in.csv -s bus --rows words", "'all' or 'frames'"),
        ("extract in.csv -s bus --pipeline nothing_such", "Cannot load the pipeline"),
        ("extract in.csv -s bus --pipeline blank:en", "dependency parse"),
        ("extract in.csv -s bus -m in.csv", "not a spacy-scripts event predictor"),
        ("extract in.csv -s bus -m model.npz", "trained with another script"),
        ("extract in.csv -s restaurant -o none.yml/a.csv", "Cannot write"),
        ("extract DOCS --workers 0", "1 or more --workers"),
        ("extract DOCS -s bus --labeller word", "wordnet"),
        ("extract DOCS --scheduler nonsense://127.0.0.1", "No Dask scheduler"),
        ("train DOCS -s none -o none", "would change none"),
        ("train DOCS -s none.yml --labeller wordnet -o out.npz", "No story has an event"),
        ("train DOCS -o out.npz --method bigram", "Did you mean"),
        ("evaluate DOCS -o scores.txt", ".json or .md"),
        ("report DOCS -o x.json", "End it with .html"),
        ("induce DOCS -o x.csv", "End it with .yml"),
        ("train DOCS -o x.json", "End it with .npz"),
        ("report DOCS -o .", "a folder"),
        ("report DOCS --by star", "Give --by one of: 'stars'"),
        ("report DOCS --tables in.csv", "Give --tables a folder"),
        ("extract DOCS --frames -o log.xes", "only steps"),
        ("predict 'A ___ b ___' -s bus", "2 gaps"),
        ("predict 'We sat. ___ brought the menu.' -s restaurant", "reads as neither"),
        ("predict 'The ___ brought soup.' -s restaurant", "reads as neither"),
        ("predict 'I paid.' -s bus -m model.npz", "trained with another script"),
        ("predict 'We sat.' -s none.yml --steps-only", "no steps to rank"),
        ("train DOCS -o -", "standard output"),
        ("predict 'We sat.'", "Give --script"),
        ("check missing.yml DOCS", "missing.yml"),
    ],
)
def test_a_mistake_gets_a_message_and_writes_nothing(run, annotated, chains, line, message):
    Path("in.csv").write_text("text\nI paid the bill.\n")
    Path("none.yml").write_text("name: none\nparticipants: {yeti: {words: [yeti]}}\n")
    Path("none").hardlink_to("none.yml")
    methods.train(chains, "unigram").save("model.npz")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(line.replace("DOCS", str(annotated)), code=1)
    assert result.stderr.startswith("Error: ") and message in result.stderr and not result.stdout
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_evaluate_gives_the_same_on_any_workers_and_can_ask_a_sample(run, annotated):
    line = f"evaluate {annotated} --method ple_bigram --method unigram --sample 12"
    alone = run(f"{line} --workers 1").stdout
    assert "Distinct stories: 12." in alone
    assert run(f"{line} --workers 2").stdout == alone
