"""An acknowledged correction is never lost, and its file is a corpus."""

import errno
import http.client
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
import ssmt
import toy
from conftest import PATIENCE
from servers import Server, folder_with
from ssmt.formats.pairs import Languages

pytest.importorskip("starlette")

from ssmt.serving.assistant import Assistant
from ssmt.serving.corrections import CorrectionFile

AWKWARD = [
    ("French", "English"),
    ('"Oui", dit-il.', '"Yes," he said.'),
    ("un\tdeux", "one\ttwo"),
    ("ligne\tune\n\nligne\tdeux", 'line\t"one"\nline two'),
    ('12" ||| é', "=1+1\\n"),
    ("a\rb\u2028c", "مرحبا"),
]


def write(path, pairs):
    with CorrectionFile(path) as file:
        for pair in pairs:
            file.append(*pair)


def recovered(path):
    with CorrectionFile(path) as file:
        return file.recover()


@pytest.mark.parametrize("pairs", [AWKWARD, *([pair] for pair in AWKWARD)])
def test_any_text_comes_back_from_the_file_and_as_a_corpus(tmp_path, pairs):
    write(path := tmp_path / "kept.tsv", pairs)
    assert recovered(path) == list(ssmt.Corpus.read(path)) == pairs


@pytest.mark.filterwarnings("ignore:.*last row was unfinished")
def test_a_file_cut_at_any_byte_keeps_its_whole_rows_and_takes_more(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    path, ends = tmp_path / "kept.tsv", []
    for pair in AWKWARD:
        write(path, [pair])
        ends.append(path.stat().st_size)
    content = path.read_bytes()
    for length in range(len(content)):
        path.write_bytes(content[:length])
        whole = AWKWARD[: sum(end <= length for end in ends)]
        assert recovered(path) == whole
        write(path, [("un", "one")])
        assert recovered(path) == [*whole, ("un", "one")]


def test_a_file_that_a_person_edited_is_read_and_nothing_in_it_is_destroyed(tmp_path):
    path = tmp_path / "kept.tsv"
    path.write_bytes(b"\xef\xbb\xbfsource\ttarget\r\nun\tone\r\n\r\ndeux\ttwo")
    with pytest.warns(ssmt.SsmtWarning, match=r"kept\.tsv\.torn"):
        assert recovered(path) == [("un", "one")]
    assert (tmp_path / "kept.tsv.torn").read_bytes() == b"deux\ttwo\n"
    path.write_bytes(content := b"un\tone\na note\ndeux\ttwo\n")
    with pytest.raises(ssmt.InputError, match="line 2"):
        recovered(path)
    assert path.read_bytes() == content


def test_a_correction_that_cannot_be_synced_is_not_kept_or_learned(model, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with CorrectionFile(tmp_path / "kept.tsv") as file:
        assistant = Assistant(model, Languages("fr", "en"), ssmt.Memory([]), file, 1)
        assistant.learn("un", "one")
        monkeypatch.setattr(os, "fsync", full)
        with pytest.raises(OSError, match="No space"):
            assistant.learn("deux", "two")
        assert file.recover() == [("un", "one")]
        assert assistant.translate(["un", "deux"]) == ["one", "deux"]


def test_corrections_that_look_wrong_together_do_not_stop_the_next_start(model, tmp_path):
    swapped = toy.pairs(toy.EXTRA, "en", "fr")
    with pytest.raises(ssmt.InputError, match="swap the sides"):
        model.learn(swapped)
    write(tmp_path / "kept.tsv", swapped)
    with CorrectionFile(tmp_path / "kept.tsv") as file:
        assert (
            Assistant(model, Languages("fr", "en"), ssmt.Memory([]), file, 1).model.learned_pairs == swapped
        )


def test_a_second_server_leaves_the_file_to_the_first(shell):
    with Server(shell.folder, "model.ssmt") as server:
        assert any("model.corrections.tsv" in line for line in server.log)
        server.ask("/suggest", q="un", s="one")
        command = "serve model.ssmt --port 0 --source-lang fr --target-lang en"
        assert "another server is using it" in shell.refusal(command)
    assert shell.read("model.corrections.tsv") == b"source\ttarget\nun\tone\n"


def test_a_kill_among_32_busy_clients_loses_no_acknowledged_correction(model, tmp_path_factory):
    folder, acknowledged = folder_with(model, tmp_path_factory), {}
    enough, is_killed = threading.Event(), False
    french, english = toy.sides(toy.pairs(toy.TEST)[:3])

    def work(client):
        try:
            for number in count():
                source, target = f"Message {client} numéro {number}", f"Note {number} from {client}"
                server.ask("/suggest", q=source, s=target)
                acknowledged[source] = target
                if len(acknowledged) > 100:
                    enough.set()
                assert server.translate([source, *french]) == [target, *english]
                assert server.ask("/complete", q=french[0], prefix="Th")["translatedText"] == english[0]
                assert server.ask("/matches", q=source)["matches"][0]["target"] == target
        except (OSError, http.client.HTTPException):
            assert is_killed
        finally:
            enough.set()

    with Server(folder, "fr-en.ssmt") as server, ThreadPoolExecutor(32) as pool:
        for source, target in [("un\tdeux", "an older correction"), *AWKWARD]:
            server.ask("/suggest", q=source, s=target)
            acknowledged[source] = target
        clients = [pool.submit(work, client) for client in range(32)]
        enough.wait(PATIENCE)
        is_killed = True
        server.kill()
        for client in clients:
            client.result()
    assert len(acknowledged) > 100
    with Server(folder, "fr-en.ssmt") as server:
        assert server.translate(list(acknowledged)) == list(acknowledged.values())
        completed = server.ask("/complete", q="Message 0 numéro 0")["translatedText"]
        assert completed.startswith("Note")
