"""`learn`, near matches that the decoder repairs, and a glossary's inflected terms."""

import pickle

import inflected
import pytest
import released
import ssmt
import toy

LINE = "Le robot noir voit le train rouge."
NEW_WORD = ("Le zeppelin noir voit le train rouge.", "The black airship sees the red train.")
pytestmark = pytest.mark.filterwarnings("ignore::ssmt.SsmtWarning")


def test_a_learned_sentence_comes_back_and_the_old_model_is_unchanged(model):
    before, correction = model.translate([LINE]), "A  dark android — it sees the RED train!"
    better = model.learn([(LINE, correction)])
    assert better.translate_with_confidence([LINE, f"  {LINE}"]) == [(correction, 1), (f"  {correction}", 1)]
    assert better.translate([f"Le train voit le robot! {LINE}"])[0].endswith(correction)
    assert model.translate([LINE]) == before != [correction]
    assert (model.learned_pairs, better.learned_pairs) == ([], [(LINE, correction)])


def test_a_new_word_counts_in_the_next_sentence(model):
    better = model.learn([NEW_WORD])
    assert better.translate(["Le camion lourd tire le zeppelin neuf."]) == [
        "The heavy truck pulls the new airship."
    ]
    assert better.translate(toy.sentences("fr", toy.TEST)) == toy.sentences("en", toy.TEST)


def test_a_replaced_term_and_its_case_count_and_the_later_correction_wins(model):
    line, other = "Le camion noir voit le train rouge.", "Le bateau lourd tire le camion neuf."
    for word in ("lorry", "HGV", "truck", "Truck"):
        model = model.learn([(line, f"The black {word} sees the red train.")])
        assert model.translate([other]) == [f"The heavy boat pulls the new {word}."]


def test_a_later_correction_in_another_sentence_wins_too(model):
    model = model.learn(
        [NEW_WORD] * 2 + [("Le bateau lourd tire le zeppelin neuf.", "The heavy boat pulls the new blimp.")]
    )
    assert model.translate(["Le zeppelin rapide suit le camion noir."]) == [
        "The fast blimp follows the black truck."
    ]


def test_a_learned_phrase_brings_no_number_or_placeholder_of_its_own(model):
    better = model.learn([("Le robot voit 5 zeppelins de %s.", "The robot sees 5 airships of %s.")])
    assert better.translate(["Le robot voit 7 zeppelins de {name}."]) == [
        "The robot sees 7 airships of {name}."
    ]


def test_pairs_one_by_one_or_at_once_saved_or_pickled_give_one_model(model, saved, tmp_path):
    pairs = [
        NEW_WORD,
        ("Le <b>zeppelin</b> vole.", "The <b>airship</b> flies."),
        (LINE, "A robot sees a train."),
    ]
    at_once, by_steps = model.learn(pairs, threads=1), model
    for pair in pairs:
        by_steps = pickle.loads(pickle.dumps(by_steps.learn([pair])))
    assert saved(at_once) == saved(by_steps)
    lines = ["Le zeppelin rouge vole.", "Le train voit le zeppelin."]
    assert at_once.nbest(lines, 5) == by_steps.nbest(lines, 5)
    assert by_steps.info()["learned_pairs"] == 3


def test_the_features_of_a_learned_model_add_up_to_its_scores(model):
    better = model.learn([NEW_WORD])
    for one in better.nbest(["Le zeppelin noir tire le train."], 10)[0]:
        assert one.score == pytest.approx(
            sum(better.weights[name] * x for name, x in one.features.items()), abs=1e-2
        )


@pytest.mark.parametrize("name", ["0.1.0-translator", "0.2.0-adapted", "0.2.0-imported"])
def test_older_adapted_and_imported_models_learn(name, tmp_path):
    (tmp_path / "model").write_bytes(released.content(name))
    model = ssmt.Translator.load(tmp_path / "model")
    better = model.learn(
        [("le zeppelin noir voit le train rouge .", "the black airship sees the red train .")]
    )
    assert "airship" in better.translate(["le camion lourd tire le zeppelin neuf ."])[0]
    assert better.complete("le camion tire le zeppelin .", "the truck pulls the air").startswith(
        "the truck pulls the airship"
    )


def test_corrections_outlive_adaptation_and_retraining_but_are_not_exported(model, tmp_path):
    better, corpus = model.learn([NEW_WORD]), toy.pairs(toy.TRAIN)
    text = {
        "source_text": toy.sentences("fr", toy.EXTRA),
        "target_text": ["The airship.", *toy.sentences("en", toy.EXTRA)],
    }
    for later in (
        ssmt.adapt(better, **text),
        ssmt.adapt(better, **text, corpus=corpus),
        better.retrain(corpus),
    ):
        assert later.translate(["Le camion lourd tire le zeppelin neuf."]) == [
            "The heavy truck pulls the new airship."
        ]
    with pytest.raises(ssmt.InputError, match="has learned"):
        ssmt.export_moses(better, tmp_path / "moses")


def test_mistaken_pairs_are_refused(model):
    for pairs, cause in [
        ([(LINE, " ")], "blank side"),
        ([(LINE, "word " * 3000)], "at most 10,000"),
        (toy.pairs(toy.EXTRA, "en", "fr"), "swap the sides"),
        ([LINE], "two strings"),
    ]:
        with pytest.raises(ssmt.InputError, match=cause):
            model.learn(pairs)


def test_a_long_pair_is_only_remembered(model):
    pair = (" ".join(toy.sentences("fr", toy.EXTRA)), "It is long.")
    assert model.learn([pair]).translate([pair[0], LINE]) == [pair[1], *model.translate([LINE])]


def test_the_command_learns_a_file(shell):
    shell.write("checked.tsv", ["\t".join(NEW_WORD), ""])
    shell.run("learn model.ssmt checked.tsv -o better.ssmt")
    assert shell.run("translate better.ssmt", ["Le zeppelin neuf."])[0] == ["The new airship."]
    shell.write("blank.tsv", ["source\ttarget", f"{LINE}\t"])
    assert "blank.tsv" in shell.refusal("learn model.ssmt blank.tsv -o none.ssmt")


def test_a_near_match_is_repaired(model):
    match = (
        "Le robot noir voit le train rouge du capitaine Nemo.",
        "The black robot spies the red train of Captain Nemo.",
    )
    line = "Le robot noir voit le bateau rouge du capitaine Nemo."
    wanted = ["The black robot spies the red boat of Captain Nemo."]
    assert (
        model.repair([line], [match])
        == model.translate([line], memory=[match])
        == wanted
        != model.translate([line])
    )
    assert model.translate(["Sign out"], memory=[("Sign Out", "Se déconnecter")]) == ["Se déconnecter"]


def test_a_glossary_finds_inflected_terms_and_inflects_their_translations(train):
    model = train(inflected.pairs(2000, seed=1, with_new_words=False), tune=False)
    (noun, _), (plural, _), (_, other) = inflected.NOUNS[60], inflected.PLURALS[60], inflected.NOUNS[61]
    found = model.translate([f"lo {noun} .", f"lo {plural} ."], glossary={noun: other})
    assert [line.rstrip(" .") for line in found] == [f"the {other}", f"the {other}s"]
    (found,) = model.translate([f"lo {plural} ."], glossary={noun: f"{other} zzz"})
    assert found.startswith(f"the {other} zzz")


def test_a_word_that_only_looks_like_a_term_is_left_alone(model):
    assert model.translate(["Le tracteur."], glossary={"tract": "leaflet"}) == ["The tractor."]
    assert model.translate(["Le zeppelins."], glossary={"zeppelin": "airship"}) == ["The airship."]


def test_a_word_that_is_left_out_at_the_start_is_kept_inside_a_sentence(train):
    clauses = [
        (a.rstrip(" ."), b.rstrip(" .")) for a, b in inflected.pairs(1200, seed=1, with_new_words=False)
    ]
    joined = [
        (f"{a} ma {c}", f"{b} but {d}") for (a, b), (c, d) in zip(clauses[:600], clauses[600:], strict=True)
    ]
    model = train(joined[20:], tune=False).learn(
        [(f"ma {source}", target) for source, target in clauses[20:26]]
    )
    lists = model.nbest([source for source, _ in joined[:20]], 20)
    assert all("but" in one.text.lower().split() for found in lists for one in found)
    assert "but" not in model.translate([f"ma {clauses[0][0]}"])[0].split()
