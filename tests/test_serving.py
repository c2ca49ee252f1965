"""The server's API, as LibreTranslate's clients and an editor use it."""

import os
import subprocess
import threading
from pathlib import Path
from urllib.parse import urlencode

import pytest
import toy
from conftest import PATIENCE
from servers import FRENCH_TO_ENGLISH, KEY, Server, folder_with

pytest.importorskip("starlette")

from ssmt.serving.batching import Batcher
from ssmt.serving.html import HtmlLine

FRENCH, ENGLISH = toy.sides(toy.pairs(toy.TEST))


@pytest.fixture(scope="module")
def server(model, train, tmp_path_factory):
    folder = folder_with(model, tmp_path_factory)
    russian = train(toy.pairs(toy.TRAIN, "ru", "en"), tune=False, source_lang="Russian", target_lang="en")
    russian.save(folder / "second.ssmt")
    (folder / "old.tsv").write_text("Ouvrez le fichier des comptes\tOpen the accounts file\n")
    with Server(folder, "fr-en.ssmt second.ssmt --memory old.tsv") as server:
        yield server


def test_the_languages_come_from_the_notes_or_the_name_of_each_model(server):
    assert server.request("GET", "/languages").json == [
        {"code": "en", "name": "English", "targets": []},
        {"code": "fr", "name": "French", "targets": ["en"]},
        {"code": "ru", "name": "Russian", "targets": ["en"]},
    ]
    settings = server.request("GET", "/frontend/settings").json
    assert (settings["suggestions"], settings["keyRequired"]) == (True, False)
    assert settings["language"]["source"] == {"code": "fr", "name": "French"}


def test_a_text_gives_a_text_and_a_list_gives_a_list(server):
    assert server.ask("/translate", q=FRENCH[0]) == {"translatedText": ENGLISH[0]}
    assert server.translate([*FRENCH, "", " "]) == [*ENGLISH, "", " "]
    assert server.translate(FRENCH[0], source="fr-CA", target="en_GB") == ENGLISH[0]


def test_waiting_requests_share_a_batch_and_a_failure_stops_only_its_own():
    batches, started, may_go_on = [], threading.Event(), threading.Event()

    def translate(lines):
        batches.append(lines)
        started.set()
        may_go_on.wait(PATIENCE)
        return [line.upper() for line in lines]

    batcher = Batcher(translate)
    failing = batcher.submit([None])
    started.wait(PATIENCE)
    waiting = [batcher.submit(lines) for lines in (["a", "b"], [], ["c"])]
    may_go_on.set()
    assert [future.result(PATIENCE) for future in waiting] == [["A", "B"], [], ["C"]]
    assert isinstance(failing.exception(PATIENCE), AttributeError)
    assert batches == [[None], ["a", "b", "c"]]


def test_line_breaks_and_margins_stay(server):
    layout = " {}\r\n\n\t{} \n"
    assert server.translate(layout.format(*FRENCH)) == layout.format(*ENGLISH)


def test_forms_and_query_strings_are_read(server):
    values = FRENCH_TO_ENGLISH | {"q": FRENCH[0]}
    part = '--edge\r\nContent-Disposition: form-data; name="{}"\r\n\r\n{}\r\n'
    multipart = "".join(part.format(*item) for item in values.items()) + "--edge--\r\n"
    for path, body, kind in [
        ("/translate", urlencode(values), "application/x-www-form-urlencoded"),
        ("/translate", multipart, "multipart/form-data; boundary=edge"),
        (f"/translate?{urlencode(values)}", "", "text/plain"),
    ]:
        answer = server.request("POST", path, body.encode(), {"Content-Type": kind})
        assert answer.json == {"translatedText": ENGLISH[0]}


def test_alternatives_differ_from_the_best_and_from_each_other(server):
    one, several = (server.ask("/translate", q=q, alternatives=3) for q in (FRENCH[0], FRENCH[:2]))
    assert len({one["translatedText"], *one["alternatives"]}) == 4
    assert several["alternatives"][0] == one["alternatives"]
    assert len(several["alternatives"][1]) == 3


def test_html_keeps_its_tags_and_what_is_not_prose(server):
    kept = "<pre>le robot\n  noir</pre><script>le robot < 3;\n</script>"
    html = f'<p>Le robot\n  <a\n href="noir">noir</a> voit le train rouge.</p>{kept}'
    expected = f'<p>The <a href="noir">black</a> robot sees the red train.</p>{kept}'
    assert server.translate(html, format="html") == expected


def test_markup_that_the_source_lacks_is_escaped():
    restored = HtmlLine("<b>un</b> &amp; deux").restore("<b>R&D</b> &amp; <img src=x> 1 < 2")
    assert restored == "<b>R&amp;D</b> &amp; &lt;img src=x&gt; 1 &lt; 2"


def test_the_source_language_is_detected(server):
    russian = toy.sentences("ru", toy.TEST)[0]
    detected = {"language": "ru", "confidence": 100}
    answer = server.ask("/translate", q=[russian], source="auto")
    assert (answer["detectedLanguage"], "The" in answer["translatedText"][0]) == ([detected], True)
    assert server.ask("/translate", q=FRENCH[0], source="auto")["detectedLanguage"]["language"] == "fr"
    assert server.ask("/detect", q=ENGLISH[0])[0]["language"] == "en"


def test_a_suggestion_teaches_the_sentence_and_its_words_to_one_model(server):
    server.ask("/suggest", q="Le sous-marin noir voit le train.", s="The black submarine sees the train.")
    assert server.translate("Le sous-marin noir voit le train.") == "The black submarine sees the train."
    assert "submarine" in server.translate("Le robot rouge pousse le sous-marin.")
    assert "submarine" not in server.translate("sous-marin", source="ru")


def test_a_completion_starts_with_the_prefix_and_links_its_words(server):
    source = "🚂 Le train rouge voit le robot noir."
    answer = server.ask("/complete", q=source, prefix="🚂 The red tra")
    text = answer["translatedText"]
    assert text == "🚂 The red train sees the black robot."
    linked = {text[word["start"] : word["end"]]: word["source"] for word in answer["words"]}
    assert "voit" in source[slice(*linked["sees"])]


def test_a_span_has_alternatives(server):
    assert server.ask("/alternatives", q="Le robot noir voit", start=3, end=13, n=1) == {
        "alternatives": ["black robot"]
    }


def test_matches_come_from_the_given_memory(server):
    (match,) = server.ask("/matches", q="Ouvrez le fichier des ventes")["matches"]
    assert (match["target"], 0.7 <= match["score"] < 1) == ("Open the accounts file", True)
    assert server.translate("Ouvrez le fichier des comptes") == "Open the accounts file"


@pytest.mark.parametrize(
    ("path", "values", "cause"),
    [
        ("/translate", {}, "q is missing"),
        ("/translate", {"q": []}, "not empty"),
        ("/translate", {"q": ["a", 1]}, "Unicode text"),
        ("/translate", {"q": "\ud800"}, "Unicode text"),
        ("/translate", {"q": "a", "target": None}, "target is missing"),
        ("/translate", {"q": "a", "target": "de"}, "the server has fr to en, ru to en"),
        ("/translate", {"q": "a", "source": "auto", "target": "-"}, "not supported"),
        ("/translate", {"q": "a", "format": "pdf"}, "text, html"),
        ("/translate", {"q": "a", "alternatives": "two"}, "whole number"),
        ("/translate", {"q": "a", "alternatives": 21}, "0 to 20"),
        ("/suggest", {"q": "a"}, "s is missing"),
        ("/suggest", {"q": "a", "s": " "}, "1 to 10,000"),
        ("/suggest", {"q": "a" * 10_001, "s": "b"}, "1 to 10,000"),
        ("/suggest", {"q": "a", "s": "b\0"}, "NUL"),
        ("/complete", {"q": "a", "prefix": "b" * 10_001}, "limit of 10,000"),
        ("/alternatives", {"q": "a", "start": 0, "end": 2}, "end must be"),
        ("/alternatives", {"q": "a", "start": 1, "end": 1}, "less than"),
    ],
)
def test_a_mistake_is_explained(server, path, values, cause):
    answer = server.post(path, **values)
    assert (answer.status, cause in answer.json["error"]) == (400, True), answer.body


def test_every_error_is_json(server):
    as_json = {"Content-Type": "application/json"}
    for status, *request in [
        (400, "POST", "/translate", b"[1]", as_json),
        (400, "POST", "/translate", b"[" * 100_000, as_json),
        (400, "POST", "/translate", b"\xff", {"Content-Type": "multipart/form-data; boundary=x"}),
        (404, "GET", "/assets/../app.py"),
        (405, "GET", "/suggest"),
    ]:
        answer = server.request(*request)
        assert (answer.status, list(answer.json)) == (status, ["error"])


def test_a_model_without_languages_answers_for_any(shell):
    with Server(shell.folder, "model.ssmt") as server:
        assert "--source-lang" in server.log[0]
        assert [language["code"] for language in server.request("GET", "/languages").json] == ["und"]
        assert server.translate(FRENCH[0]) == ENGLISH[0]


def test_libretranslatepy_works(server):
    client = pytest.importorskip("libretranslatepy").LibreTranslateAPI(server.url)
    assert client.translate(FRENCH[0], "fr", "en") == ENGLISH[0]
    assert client.detect(FRENCH[0])[0]["language"] == "fr"
    assert [language["code"] for language in client.languages()] == ["en", "fr", "ru"]


def test_the_request_with_which_weblate_checks_its_settings_succeeds(server):
    assert server.translate(["test"], source="en", target="de") == ["test"]
    assert server.post("/translate", q=["tests"], source="en", target="de").status == 400


@pytest.mark.skipif(
    "SSMT_WEBLATE" not in os.environ, reason="SSMT_WEBLATE does not name a Python with Weblate"
)
def test_the_client_of_weblate_works(model, tmp_path_factory):
    with Server(folder_with(model, tmp_path_factory), "fr-en.ssmt", key=KEY) as server:
        script = Path(__file__).with_name("weblate_client.py")
        texts = [*FRENCH[:20], "Le robot noir voit [X19X]."]
        command = [os.environ["SSMT_WEBLATE"], script, server.url, KEY, *texts]
        done = subprocess.run(command, cwd=server.folder, capture_output=True, text=True, timeout=PATIENCE)
    assert done.stdout.splitlines() == [*ENGLISH[:20], "The black robot sees [X19X]."], done.stderr
