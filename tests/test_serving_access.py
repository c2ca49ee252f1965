"""Who may use the server, how much, and what keeps it from starting."""

import os
import signal
import socket
import subprocess
import sys

import pytest
from conftest import PATIENCE
from servers import KEY, Server, folder_with
from ssmt import InputError

pytest.importorskip("starlette")

from ssmt.serving import serve
from ssmt.serving.guard import Access
from ssmt.serving.limits import RateLimiter


@pytest.fixture(scope="module")
def server(model, tmp_path_factory):
    folder = folder_with(model, tmp_path_factory)
    (folder / "key").write_text(f"{KEY}\n")
    limits = "--max-bytes 1000 --max-characters 100 --max-texts 3"
    with Server(folder, f"fr-en.ssmt --key-file key --allow-host MT.test {limits}") as server:
        yield server
    assert KEY not in "".join(server.log)


def status(server, headers=(), **values):
    return server.post("/translate", headers, **{"q": "robot", "api_key": KEY} | values).status


def test_the_key_may_be_a_parameter_or_a_header(server):
    assert status(server) == status(server, {"Authorization": f"Bearer {KEY}"}, api_key=None) == 200
    assert server.post(f"/translate?api_key={KEY}", q="robot").status == 200
    assert {status(server, api_key=key) for key in (None, "", KEY[:-1], f"{KEY}é", [KEY], "\ud800")} == {403}


def test_only_facts_about_the_server_need_no_key(server):
    paths = ["detect", "suggest", "complete", "alternatives", "matches", "documents"]
    paths += [f"documents/1/{action}" for action in ("drafts", "confirm", "file", "tmx")]
    assert {server.post(f"/{path}", q="un", s="one").status for path in paths} == {403}
    assert {server.request("GET", path).status for path in ("/", "/languages", "/health")} == {200}


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"Host": "localhost:80", "Origin": "http://localhost:80"}, 200),
        ({"Host": "[::1]:5000"}, 200),
        ({"Host": "mt.test", "Origin": "https://mt.test"}, 200),
        ({"Host": "other.test", "Origin": "http://other.test"}, 403),
        ({"Host": "localhost.other.test"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:80", "Origin": "http://localhost:81"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(server, headers, expected):
    assert status(server, headers) == server.request("GET", "/", headers=headers).status == expected


def test_a_public_server_goes_by_any_address_but_not_by_any_name():
    access = Access("0.0.0.0", [], KEY)
    assert all(map(access.accepts_host, ["192.0.2.1:5000", socket.gethostname()]))
    assert not access.accepts_host("other.test")


def test_sizes_are_limited(server):
    assert (status(server, q="a" * 100), status(server, q=["a"] * 3)) == (200, 200)
    assert {status(server, q=q) for q in ("a" * 101, ["a" * 51] * 2, ["a"] * 4)} == {400}
    assert status(server, padding=" " * 1000) == 413
    chunks = b"258\r\n%b\r\n" % (b" " * 600) * 2 + b"0\r\n\r\n"
    assert server.request("POST", "/translate", chunks, {"Transfer-Encoding": "chunked"}).status == 413
    assert server.request("GET", "/frontend/settings").json["limits"]["body_bytes"] == 1000


def test_each_client_has_a_rate_of_its_own():
    limiter = RateLimiter(per_minute=2)
    assert [limiter.wait("a", 0), limiter.wait("a", 0), limiter.wait("a", 0)] == [0, 0, 30]
    assert [limiter.wait("b", 0), limiter.wait("a", 15), limiter.wait("a", 30)] == [0, 15, 0]
    assert [limiter.wait("a", 10_000) for _ in range(3)] == [0, 0, 30]


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_the_rate_is_limited_and_ctrl_c_stops_the_server(shell):
    with Server(shell.folder, "model.ssmt --max-rate 1") as server:
        answers = [server.request("GET", "/health") for _ in range(3)]
        assert (answers[0].status, answers[-1].status) == (200, 429)
        assert 0 < int(answers[-1].headers["Retry-After"]) <= 60
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(PATIENCE) == 130


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"host": "0.0.0.0", "models": "absent"}, "needs a key"),
        ({"host": "", "models": "absent"}, "needs a key"),
        ({"allowed_hosts": ["mt.test"]}, "needs a key"),
        ({"key": "short"}, "at least 16"),
        ({"port": 70_000}, "the port must be"),
        ({"models": []}, "no model"),
        ({"models": ["model.ssmt", "model.ssmt"]}, "the same languages"),
        ({"corrections": "train.fr"}, "cannot keep corrections"),
    ],
)
def test_a_mistake_stops_the_start(shell, monkeypatch, options, cause):
    monkeypatch.chdir(shell.folder)
    with pytest.raises(InputError, match=cause):
        serve(**{"models": "model.ssmt", "port": 0, "source_lang": "fr", "target_lang": "en"} | options)


def test_a_port_that_is_taken_gives_one_line(shell, server):
    command = f"serve model.ssmt --source-lang fr --target-lang en --port {server.port}"
    assert "give another --port" in shell.refusal(command)


def test_without_the_extra_one_line_says_how_to_install_it():
    code = "import sys, ssmt.cli; sys.modules['uvicorn'] = None; sys.exit(ssmt.cli.main(['serve', 'model']))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "pip install '.[serve]'" in done.stderr
