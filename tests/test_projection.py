import json
import math
import random
from itertools import combinations_with_replacement

import pytest
import ssmt
import toy
from ssmt.projection import boundaries, schemes

SOURCE, TARGET = "le bateau rouge tire le camion neuf .", "the red boat pulls the new truck ."
TAGS = ["O", "B-SHIP", "I-SHIP", "O", "O", "B-CAR", "O", "O"]
PROJECTED = ["O", "B-SHIP", "I-SHIP", "O", "O", "O", "B-CAR", "O"]


def soft_links(posteriors, sources, targets):
    links, probabilities = list(posteriors), list(posteriors.values())
    return boundaries.SoftLinks(
        ssmt.Alignment("s " * sources, "t " * targets, "whitespace", links, probabilities, 0)
    )


def rows(text, tags, form="{} {}"):
    return [form.format(*row) for row in zip(text.split(), tags, strict=True)]


@pytest.fixture
def project(tmp_path):
    """Projects the lines of a file through the toy pair's links."""

    def project(lines, translations=(TARGET,), links=(toy.LINKS,), end="\n", **options):
        (tmp_path / "in").write_bytes(end.join(lines).encode())
        (tmp_path / "translations").write_text("".join(f"{line}\n" for line in translations))
        text = ssmt.LabelledText(tmp_path / "in", tmp_path / "translations", **options)
        text.project(ssmt.Projector(links), tmp_path / "out")
        return (tmp_path / "out").read_text().splitlines()

    return project


@pytest.mark.parametrize("seed", range(100))
def test_a_place_is_the_best_of_all_runs(seed):
    generator = random.Random(seed)
    posteriors = {
        (i, j): generator.random() / 2 for i in range(2) for j in range(8) if generator.random() < 0.6
    }
    posteriors = {
        link: 2 * p if (1 - link[0], link[1]) not in posteriors else p for link, p in posteriors.items()
    }
    own, other = ([posteriors.get((i, j), 0) for j in range(8)] for i in range(2))
    taken, doubt = set(generator.sample(range(8), seed % 3)), boundaries._SMOOTHING
    scores = {}
    for first, last in combinations_with_replacement([j for j in range(8) if own[j]], 2):
        run = range(first, last + 1)
        scores[first, last + 1] = math.exp(
            sum(-math.log(1 + doubt - own[j]) for j in run if own[j])
            - boundaries._OUTSIDE_LINK_COST * sum(other[j] for j in run)
            + boundaries._EDGE_WEIGHT * sum(math.log(own[j] + doubt) for j in {first, last})
        )
    best = max((run for run in scores if not taken & set(range(*run))), key=scores.get, default=None)
    has_link = 1 - math.prod(1 - mass for mass in own)
    expected = best and pytest.approx((*best, has_link * scores[best] / sum(scores.values())))
    assert soft_links(posteriors, 2, 8).place(range(1), taken) == expected


def test_a_span_stays_whole_and_resists_a_stray_link():
    posteriors = {(0, 0): 0.9, (0, 2): 0.9, (0, 9): 0.7} | {(1, j): 1.0 for j in range(3, 9)}
    assert soft_links(posteriors, 2, 10).place(range(1))[:2] == (0, 3)


def test_a_very_long_span_has_a_confidence():
    place = soft_links({(i, i): 1.0 for i in range(2000)}, 2000, 2000).place(range(2000))
    assert place[:2] == (0, 2000)
    assert 0.9 < place.confidence <= 1


@pytest.mark.parametrize(
    ("scheme", "tags"),
    [
        ("bio", "B-X I-X I-X B-X O B-Y"),
        ("iob1", "I-X I-X I-X B-X O I-Y"),
        ("bioes", "B-X I-X E-X S-X O S-Y"),
        ("bilou", "B-X I-X L-X U-X O U-Y"),
        ("bmes", "B-X M-X E-X S-X O S-Y"),
    ],
)
def test_schemes_are_found_read_and_written(scheme, tags):
    spans = [(0, 3, "-X"), (3, 4, "-X"), (5, 6, "-Y")]
    assert schemes.find_scheme([tags.split()]) == scheme
    assert schemes.decode(tags.split()) == spans
    assert schemes.encode(spans, 6, scheme) == tags.split()


def test_overlaps_are_resolved_and_drops_are_counted():
    projector = ssmt.Projector([[(0, 0), (1, 0), (3, 1)]])
    [result] = projector.tags([("a b c d", "x y")], [["B-A", "B-B", "B-C", "B-D"]])
    assert result.tags == ["B-A", "B-D"]
    assert (projector.counts.projected, projector.counts.unlinked, projector.counts.overlapping) == (2, 1, 1)
    [nested] = projector.spans([("a b c d", "x y")], [[(0, 1), (0, 7)]])
    assert [span[:2] for span in nested] == [(0, 1), (0, 3)]


def test_conll_2003_keeps_documents_and_comments(project):
    lines = [
        "\ufeff-DOCSTART- -X- -X- O",
        "",
        "# sent_id = 1",
        "# text = le",
        *rows(SOURCE, TAGS, "{} N I-NP {}"),
    ]
    expected = ["-DOCSTART- O", "", "# sent_id = 1", f"# text = {TARGET}", *rows(TARGET, PROJECTED), ""]
    assert project([*lines, "", "", ""], end="\r\n") == expected
    assert project(lines, translations=["-DOCSTART-", TARGET]) == expected


def test_a_hashtag_and_a_token_with_a_space_are_tokens(project):
    links = [[(0, 1), (1, 0)]]
    assert project(["# a note", "#tag B-X", "b O"], ["x y"], links) == ["# a note", "x O", "y B-X", ""]
    assert project(["New York\tB-X", "b\tO"], ["x y"], links) == ["x\tO", "y\tB-X", ""]


def test_a_header_is_skipped_and_an_empty_translation_keeps_its_place(project):
    with pytest.warns(ssmt.SsmtWarning, match="header"):
        out = project(["Word Tag", "a B-X", "", "a B-X"], ["", "x"], [[], [(0, 0)]])
    assert out == ["_ O", "", "x B-X", ""]


def test_conll_u_gives_parts_of_speech(project):
    words = [("1-2", "du", "_"), ("1", "de", "ADP"), ("2", "le", "DET"), ("2.1", "x", "X")]
    lines = ["\t".join([number, word, "_", tag, *"______"]) for number, word, tag in words]
    out = project(lines, ["the very of"], [[(0, 2), (1, 0)]], confidence=True)
    assert out == [
        "# text = the very of",
        "1\tthe\t_\tDET\t_\t_\t_\t_\t_\tUposConfidence=1.000",
        "2\tvery\t_\t_\t_\t_\t_\t_\t_\t_",
        "3\tof\t_\tADP\t_\t_\t_\t_\t_\tUposConfidence=1.000",
        "",
    ]


def test_a_last_column_that_may_not_be_labels_is_named(project):
    pair = ["x y"], [[(0, 1), (1, 0)]]
    with pytest.warns(ssmt.SsmtWarning, match="of 3 columns, the last is taken"):
        assert project(["a N p", "b V q"], *pair) == ["x q", "y p", ""]
    assert project(["a B-X p", "b O q"], *pair, label_columns=[3]) == ["x q", "y p", ""]
    assert project(["a B-NP O", "b I-NP O"], *pair) == ["x O", "y O", ""]


@pytest.mark.parametrize("text", [" Zoé dort", "Ah Zoé", "Zoe\u0301 dort", "Zo dort"])
def test_offsets_that_the_text_has_outgrown_are_named(project, text):
    with pytest.warns(ssmt.SsmtWarning, match="line 1: the span .* inside a word or on a space"):
        project([json.dumps({"text": text, "spans": [[0, 3]]})], ["x y"], [[(0, 0)]])


def test_a_span_in_unspaced_text_is_not_taken_for_shifted(project, recwarn):
    project([json.dumps({"text": "東京に行く", "spans": [[0, 2]]})], ["x y"], [[(0, 0)]])
    assert not any("inside a word" in str(warning.message) for warning in recwarn)


def test_several_columns_are_projected(project):
    out = project(["a N B-X", "b V O"], ["x y"], [[(0, 1), (1, 0)]], label_columns=[2, 3])
    assert out == ["x V O", "y N B-X", ""]


@pytest.mark.parametrize(
    ("field", "span", "moved"),
    [
        ("label", [3, 9, "S"], [8, 12, "S"]),
        ("entities", {"start_offset": 3, "end_offset": 9}, {"start_offset": 8, "end_offset": 12}),
        (
            "spans",
            {"start": 3, "end": 9, "text": "bateau", "token_start": 1, "kb": "Q1"},
            {"start": 8, "end": 12, "text": "boat", "kb": "Q1"},
        ),
    ],
)
def test_json_lines_keep_their_shape_and_other_fields(project, field, span, moved):
    [line] = project([json.dumps({"id": "007", "text": SOURCE, field: [span]}), ""])
    added = {"confidences": [1.0], "source_text": SOURCE, "dropped_spans": []}
    assert json.loads(line) == {"id": "007", "text": TARGET, field: [moved], **added}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["a B-X", "b I-X", "c PER"], "line 3: 'PER' is neither O"),
        (["a,B-X", "b,O"], "line 1: 'a,B-X' does not have 2 columns"),
        (["a O", "", "b O"], "2 sentences but .* 1 lines"),
        (["B-X a", "I-X b", "O c"], "the column of tokens holds labels"),
        (["a B-X 0.9", "b O 0.8"], "column 2 has tags such as B-PER, but the last column, 3, has none"),
        (["NOUN a", "VERB b", "NOUN c"], "the column of tokens holds labels"),
        (["a B-X", "b PER"], "line 2: 'PER' is neither O"),
        (["a O"], "line 1 of the links has 1-2"),
        (['{"text": "ab", "spans": [[0, 3]]}'], "line 1: the span from 0 to 3"),
        (['{"text": "ab", "spans": [{"start": 0, "end": 1, "text": "ab"}]}'], "does not fit"),
        (['{"text": "ab", "spans": ["PER"]}'], "not a span"),
        (['{"text": "ab", "marks": []}'], "--spans-field"),
        (['{"text": "ab", "spans": []}', "{"], "line 2"),
    ],
)
def test_mistakes(project, lines, cause):
    with pytest.raises(ssmt.InputError, match=cause):
        project(lines)


def test_the_command_trains_on_more_text_and_projects_raw_text(shell):
    text = "😀 Le bateau rouge tire le camion neuf."
    shell.write("in.jsonl", [json.dumps({"text": text, "spans": [[5, 17], [26, 37]]})])
    shell.write("in.en", ["😀 The red boat pulls the new truck."])
    command = "project in.jsonl in.en --corpus train.fr --corpus train.en"
    [line], err = shell.run(f"{command} --raw")
    record = json.loads(line)
    assert [record["text"][start:end] for start, end in record["spans"]] == ["red boat", "new truck"]
    assert err == ["projected 2 of 2 spans; dropped 0 with no links, 0 unsure and 0 overlapping"]
    assert shell.run(command)[0] == [line]
    assert "give --raw" in shell.run(f"{command} --tokenized")[1][-2]


def test_the_command_takes_a_model_or_links(shell):
    ssmt.Aligner.train(toy.tokenized_pairs(toy.TRAIN)).save(shell.folder / "aligner")
    for name, lines in {
        "in": rows(SOURCE, TAGS),
        "en": [TARGET],
        "links": [toy.LINKS_LINE],
        "no": [],
    }.items():
        shell.write(name, lines)
    for through in ("--model aligner", "--links links"):
        assert shell.run(f"project in en {through}")[0] == [*rows(TARGET, PROJECTED), ""]
    assert "no: the links end after 0" in shell.refusal("project in en --links no")
    assert "--model is for aligning" in shell.refusal("project in en --links links --model aligner")
    assert "takes no text field" in shell.refusal("project in en --text-field x")
