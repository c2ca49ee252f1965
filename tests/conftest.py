import os
import shutil
import signal
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import ssmt
import toy

PROGRAM = [sys.executable, "-m", "ssmt"]
# Only a fault ever waits this long.
PATIENCE = 120


def features(model, line, text, **options):
    """Of one of the line's translations."""
    (found,) = model.nbest([line], 50, **options)
    return next(translation.features for translation in found if translation.text == text)


@pytest.fixture(scope="session", autouse=True)
def default_signals_in_children():
    """Lets tests stop their children with signals, even if the suite runs in the background or under nohup.

    A child inherits an ignored signal, but not a handler. With a handler that does nothing, the suite still
    ignores the signal, and its children get the default action.
    """
    for number in signal.Signals:
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture(autouse=True)
def commands_leave_this_process_alone(monkeypatch):
    """A command that runs in this process would leave its handlers to later tests, and to their forks."""
    monkeypatch.setattr("ssmt.cli.process._stop_on_signals", lambda: None)
    monkeypatch.setattr("ssmt.cli.process._collect_garbage_seldom", lambda: None)


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("SSMT_DATA"):
        pytest.skip("SSMT_DATA does not name the folder of real data")
    return Path(os.environ["SSMT_DATA"]).resolve()


@pytest.fixture(scope="session")
def train():
    """`Translator.train`, without the warnings that every small corpus gets."""

    def train(*arguments, **options):
        with warnings.catch_warnings():
            warnings.filterwarnings(
                "ignore", ".*(too small or too repetitive|too few to tune)", ssmt.SsmtWarning
            )
            return ssmt.Translator.train(*arguments, **options)

    return train


@pytest.fixture(scope="session")
def model(train):
    return train(toy.pairs(toy.TRAIN), toy.pairs(toy.DEV))


@pytest.fixture
def saved(tmp_path_factory):
    """A model's bytes."""

    def saved(model, **options):
        path = tmp_path_factory.mktemp("saved") / "model"
        model.save(path, **options)
        return path.read_bytes()

    return saved


@pytest.fixture
def read(tmp_path):
    """The corpus in a file with this text, or these bytes."""

    def read(content, name="pairs", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return ssmt.Corpus.read(tmp_path / name, **options)

    return read


@pytest.fixture(scope="module")
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not program or not driver:
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    for argument in ("--headless", "--disable-dev-shm-usage", "--window-size=1280,800"):
        options.add_argument(argument)
    if os.name == "posix" and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root otherwise.
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


class Shell:
    """Runs `ssmt` in a folder. A command is a string that is split at spaces."""

    def __init__(self, folder):
        self.folder = folder
        self.started = []

    def write(self, name, lines, encoding="utf-8"):
        (self.folder / name).write_bytes("".join(f"{line}\n" for line in lines).encode(encoding))

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def start(self, command, **streams):
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | streams
        # As for a user, output is buffered.
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
        # A test's limit on the size of files would cut cached bytecode short.
        if "preexec_fn" in streams:
            environment["PYTHONDONTWRITEBYTECODE"] = "1"
        arguments = [*PROGRAM, *command.split()]
        child = subprocess.Popen(arguments, cwd=self.folder, env=environment, encoding="utf-8", **streams)
        self.started.append(child)
        return child

    def finish(self, child, lines=()):
        out, err = child.communicate("".join(f"{line}\n" for line in lines), PATIENCE)
        return child.returncode, (out or "").split("\n")[:-1], (err or "").splitlines()

    def wait_for(self, child, action):
        """Does something that waits on `child`, and kills the child rather than wait for ever."""
        with ThreadPoolExecutor(1) as pool:
            result = pool.submit(action)
            try:
                return result.result(PATIENCE)
            except BaseException:
                child.kill()
                raise

    def run(self, command, lines=()):
        """The lines of standard output and of standard error, from a command that must succeed."""
        status, out, err = self.finish(self.start(command), lines)
        assert status == 0, err
        return out, err

    def refusal(self, command):
        """The message of a command that must fail as a user's mistake, and change no file."""
        before = self.files()
        status, out, err = self.finish(self.start(command))
        assert (status, out, len(err)) == (2, [], 1), err
        assert err[0].startswith("ssmt: error: ")
        assert self.files() == before
        return err[0]


@pytest.fixture
def shell(tmp_path, model):
    """A folder with the toy corpus (train, dev, test and extra, each .fr and .en) and `model.ssmt`."""
    shell = Shell(tmp_path)
    for name, part in {"train": toy.TRAIN, "dev": toy.DEV, "test": toy.TEST, "extra": toy.EXTRA}.items():
        for code in ("fr", "en"):
            shell.write(f"{name}.{code}", toy.sentences(code, part))
    model.save(tmp_path / "model.ssmt")
    yield shell
    for child in shell.started:
        with child:
            child.kill()
