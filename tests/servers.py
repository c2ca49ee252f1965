"""Starts `ssmt serve` for a test, and talks to it."""

import base64
import http.client
import json
import os
import re
import subprocess
from contextlib import closing
from typing import NamedTuple

from conftest import PATIENCE, PROGRAM

FRENCH_TO_ENGLISH = {"source": "fr", "target": "en"}
KEY = "a-key-that-is-long-enough"


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Server:
    """`arguments` is split at spaces. `log` has the lines of standard error, and all of them once stopped."""

    def __init__(self, folder, arguments, *, key="", port=0):
        self.folder, self.log = folder, []
        self.process = subprocess.Popen(
            [*PROGRAM, "serve", *arguments.split(), "--port", str(port)],
            cwd=folder,
            env=os.environ | {"SSMT_API_KEY": key},
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        for line in self.process.stderr:
            self.log.append(line.strip())
            if found := re.match(r"serving on (http://127\.0\.0\.1:(\d+)/)", line):
                self.url, self.port = found[1], int(found[2])
                return
        self.kill()
        raise AssertionError(self.log)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        assert not any("Traceback" in line for line in self.log), "\n".join(self.log)

    def kill(self):
        self.process.kill()
        if not self.process.stderr.closed:
            self.log += self.process.communicate(timeout=PATIENCE)[1].splitlines()

    def request(self, method, path, body=None, headers=()):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
            connection.request(method, path, body, dict(headers))
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def post(self, path, headers=(), **values):
        body = json.dumps(FRENCH_TO_ENGLISH | values).encode()
        return self.request("POST", path, body, {"Content-Type": "application/json", **dict(headers)})

    def ask(self, path, **values):
        """The JSON of an answer that must be a success."""
        answer = self.post(path, **values)
        assert answer.status == 200, answer.body
        return answer.json

    def translate(self, text, **values):
        return self.ask("/translate", q=text, **values)["translatedText"]

    def open(self, name, content):
        content = content if isinstance(content, bytes) else content.encode()
        return self.post("/documents", name=name, content=base64.b64encode(content).decode())


def folder_with(model, tmp_path_factory):
    """A new folder with the model as fr-en.ssmt, a name that gives it its languages."""
    folder = tmp_path_factory.mktemp("served")
    model.save(folder / "fr-en.ssmt")
    return folder
