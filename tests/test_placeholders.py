"""What a translation keeps of its source: placeholders, tags, addresses, numbers, terms and sentences."""

import itertools
import pickle
import random
import re
from collections import Counter

import pytest
import ssmt
import toy


def translated(model, line, **options):
    (output,) = model.translate([line], **options)
    return output


@pytest.mark.parametrize(
    "literal",
    [
        *["%s", "%(name)s", "%1$d", "{0}", "{{ x }}", "${HOME}", "$name", "$(CC)", "{n, number}", "&amp;"],
        *["https://a.org/b?c=1", "me@a.org", "--dry-run", "'%s'", "`le robot`", "<code>le robot</code>"],
        *["3,5", "-5", "2024-01-15", "12:30", "10 000", "%H:%M", "%dpx", "%s.txt", '<img src="a"/>'],
    ],
)
def test_a_literal_comes_out_intact_and_in_its_place(model, literal):
    line = f"Le robot noir voit {literal} le train rouge."
    assert translated(model, line) == f"The black robot sees {literal} the red train."


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Le robot <b>noir</b> voit le train rouge.", "The <b>black</b> robot sees the red train."),
        ("<b>Le robot noir</b> voit le train rouge.", "<b>The black robot</b> sees the red train."),
        (
            "Le <i><b>robot</b> noir</i> tire le train neuf.",
            "The <i>black <b>robot</b></i> pulls the new train.",
        ),
        (
            "L'<b>avion</b> noir voit le <a>train</a> rouge.",
            "The black <b>plane</b> sees the red <a>train</a>.",
        ),
        (
            "<p>Le robot noir.</p><p>Le train rouge<br>voit</p>",
            "<p>The black robot.</p><p>The red train<br>sees</p>",
        ),
        ("Le robot noir voit H<sub>2</sub>O.", "The black robot sees H<sub>2</sub>O."),
    ],
)
def test_tags_move_with_the_words_that_they_enclose(model, line, expected):
    assert translated(model, line) == expected


def test_no_word_enters_an_element_that_did_not_hold_it(model):
    output = translated(model, "<b>Le robot</b> noir voit le train rouge.")
    assert re.search("<b>(.*)</b>", output)[1] == "The robot"
    assert "black" in output


@pytest.fixture(scope="module")
def swapping(train):
    """Has learned that a word and the placeholder after it trade places with the next such two."""
    pairs = [
        (f"de{n} {first} vers{n} {second}", f"to{n} {second} from{n} {first}")
        for n in ("", "x")
        for first, second in [("{a}", "{b}"), ("%s", "%d"), ("ici", "loin"), ("loin", "ici")]
    ]
    return train([*pairs, ("de", "from"), ("vers", "to")] * 5).with_weights({"distortion": 3})


def test_named_placeholders_may_change_places_but_positional_ones_may_not(swapping):
    assert re.findall(r"{\w}", translated(swapping, "de {a} vers {b}")) == ["{b}", "{a}"]
    assert re.findall(r"%\w", translated(swapping, "de %s vers %d")) == ["%s", "%d"]
    for found in swapping.nbest(["de %s vers %s"], 20)[0]:
        assert dict(found.links)[1] < dict(found.links)[3]


def test_a_placeholder_inside_a_tag_keeps_its_order_too(model):
    output = translated(model, 'Le <a href="%s">robot</a> <a title="%d">noir</a> voit le train rouge.')
    assert re.findall(r"%\w", output) == ["%s", "%d"]
    assert '<a title="%d">black</a>' in output


def test_no_phrase_adds_drops_or_alters_a_literal(train):
    pairs = [
        ("supprimer", "delete %(name)s"),
        ("page 12", "page"),
        ("salle 7", "room 8"),
        ("voir", "see <b>"),
    ]
    model = train([*pairs, ("salle", "room")] * 5)
    lines = ["supprimer", "page 12", "salle 7", "voir"]
    for line, found in zip(lines, model.nbest(lines, 20), strict=True):
        assert {tuple(re.findall(r"[\d%<]+", one.text)) for one in found} == {tuple(re.findall(r"\d+", line))}
    assert train(pairs * 5, tokenized=True).translate(lines) == [target for _, target in pairs]


def test_a_phrase_may_hold_a_placeholder_that_it_repeats(train):
    model = train([("il y a %s", "%s ago"), ("il y a un chat", "there is a cat"), ("il y a", "there is")] * 5)
    assert translated(model, "il y a %s") == "%s ago"


def test_the_number_of_a_month_may_become_its_name(train):
    model = train([("5月", "May"), ("6月", "June"), ("5个", "some")] * 5)
    assert translated(model, "5月") == "May"
    assert "5" in translated(model, "5个")


def test_a_quotation_mark_beside_a_placeholder_does_not_come_alone(train):
    pairs = [("add %s", 'ajouter "%s'), ("add %s", 'ajouter "%s'), ("add", "ajouter")]
    assert translated(train(pairs * 5), "add %s") == "ajouter %s"


def test_random_markup_survives(model):
    words, marks = "le robot noir voit train rouge 好", ". ! , % { } ' - 。"
    parts = f"{words} {marks} %s %d {{0}} 7 42 <b> </b> <i> </i> <br> <x/>".split()
    rng = random.Random(1)
    lines = [
        "".join(rng.choice(["", " ", " "]) + part for part in rng.choices(parts, k=12)) for _ in range(500)
    ]
    for line, output in zip(lines, model.translate(lines), strict=True):
        literals = [Counter(re.findall(r"</?\w+/?>|\d+", text)) for text in (line, output)]
        assert literals[0] == literals[1], (line, output)
        assert is_nested(output) or not is_nested(line), (line, output)


def is_nested(text):
    tags = "".join(re.findall(r"</?[bi]>", text))
    while (shorter := re.sub(r"<(.)></\1>", "", tags)) != tags:
        tags = shorter
    return not tags


def test_sentences_are_translated_apart_and_keep_their_spacing(model):
    sources, references = toy.sides(toy.pairs(toy.TEST)[:4])
    line = "{} {}   {}\t{}"
    assert translated(model, line.format(*sources)) == line.format(*references)


@pytest.mark.parametrize(("source", "target"), [("zh", "en"), ("en", "zh")])
def test_the_space_between_sentences_is_that_of_the_target_script(train, source, target):
    model = train(toy.pairs(toy.TRAIN, source, target), toy.pairs(toy.DEV, source, target))
    line, expected = (
        ("" if code == "zh" else " ").join(toy.sentences(code, toy.TEST)) for code in (source, target)
    )
    assert translated(model, line) == expected


@pytest.mark.parametrize("start", ["M.", "Prof.", "cf.", "3.", "U.S."])
def test_an_abbreviation_or_an_ordinal_ends_no_sentence(train, start):
    line = f"Voir {start} Noir"
    number = "3" if "3" in start else ""
    assert translated(train([(line, f"whole{number}")] * 5), line).lower() == f"whole{number}"


def test_a_full_stop_after_any_other_word_does(train):
    model = train([("Demain. Noir", "Whole"), ("Demain.", "Tomorrow."), ("Noir", "Black")] * 5)
    assert translated(model, "Demain. Noir") == "Tomorrow. Black"
    assert translated(model, "Demain. noir") == "Whole"


def test_a_tokenized_model_splits_no_line(train):
    model = train([("fin . Suite", "whole")] * 5, tokenized=True)
    assert translated(model, "fin .  Suite") == "whole"


def test_the_list_of_a_line_is_the_best_of_all_combinations(model):
    sentences = toy.sentences("fr", toy.TEST)[:3]
    combined = sorted(
        (sum(part.score for part in parts) for parts in itertools.product(*model.nbest(sentences, 10))),
        reverse=True,
    )
    (found,) = model.nbest([" ".join(sentences)], 10)
    assert [one.score for one in found] == pytest.approx(combined[:10])
    assert found[0].text == translated(model, " ".join(sentences))
    assert sum(model.weights[name] * value for name, value in found[0].features.items()) == pytest.approx(
        found[0].score, abs=1e-3
    )
    assert {target for _, target in found[0].links} == set(range(found[0].length))


@pytest.mark.parametrize(
    ("glossary", "expected"),
    [
        ({"robot": "android"}, "The black android sees the red train."),
        ({"robot": "android", "robot noir": "iBot 2", "noir": "dark"}, "The iBot 2 sees the red train."),
        ({"le robot noir": "that C++ thing"}, "That C++ thing sees the red train."),
        ({"Robot": "Bender", "TRAIN": "TGV"}, "The black robot sees the red train."),
        ([("robot", "a", 1), ("robot", "b", 2), ("train", "c", 0)], "The black b sees the red train."),
    ],
)
def test_a_glossary_forces_its_terms(model, glossary, expected):
    assert translated(model, "Le robot noir voit le train rouge.", glossary=glossary) == expected


def test_the_entry_with_the_capitals_of_the_text_wins(model):
    glossary = pickle.loads(pickle.dumps(ssmt.Glossary({"robot": "android", "Robot": "Bender"})))
    lines = ["voit le Robot", "voit le robot", "voit le <b>robot</b> `robot`"]
    expected = ["sees the Bender", "sees the android", "sees the <b>android</b> `robot`"]
    assert model.translate(lines, glossary=glossary) == expected


def test_the_command_takes_a_glossary_and_memories(shell):
    shell.write("terms.tsv", ["robot\tandroid"])
    shell.write("new.tsv", ["Le café.\tThe coffee."])
    shell.write("old.txt", ["Le café. ||| Tea.", "Non. ||| No."])
    command = "translate model.ssmt --glossary terms.tsv --memory new.tsv --memory old.txt"
    out, _ = shell.run(command, [" Le cafe\u0301.", "Le robot noir voit le train rouge.", "", "Non."])
    assert out == ["The coffee.", "The black android sees the red train.", "", "No."]
    assert "--memory" in shell.refusal(f"{command} --nbest 2")
