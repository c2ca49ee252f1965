"""Running programs in a temporary folder, with their time and peak memory. Needs Linux and GNU time."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from data import Bitext
from ssmt.formats.lines import read_lines

# Under `taskset -c 0`, every program gets one thread.
THREADS = min(2, len(os.sched_getaffinity(0)))


@dataclass(frozen=True)
class Usage:
    """Wall time, and the peak resident memory of the largest process. `+` combines consecutive steps."""

    seconds: float = 0.0
    megabytes: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.seconds + other.seconds, max(self.megabytes, other.megabytes))


class Workspace:
    """A folder in which commands run. A bitext called NAME is the files NAME.src and NAME.tgt."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def read(self, name: str) -> Iterator[str]:
        return read_lines(self.folder / name)

    def write(self, name: str, lines: Iterable[str]) -> None:
        with (self.folder / name).open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)

    def write_bitexts(self, **texts: Bitext) -> None:
        for name, text in texts.items():
            self.write(f"{name}.src", text.sources)
            self.write(f"{name}.tgt", text.targets)

    def run(self, *commands: str) -> Usage:
        """Runs shell commands one after another."""
        return sum(map(self._run, commands), Usage())

    def run_side_by_side(self, *chains: Iterable[str]) -> Usage:
        """Runs several sequences of commands at the same time."""
        with ThreadPoolExecutor(len(chains)) as pool:
            usages = list(pool.map(lambda chain: self.run(*chain), chains))
        return Usage(max(usage.seconds for usage in usages), max(usage.megabytes for usage in usages))

    def _run(self, command: str) -> Usage:
        environment = {
            **os.environ,
            "PATH": f"{_peers()}{os.pathsep}{os.environ['PATH']}",
            # Moses' programs expect `sort` to order by bytes.
            "LC_ALL": "C",
            "PYTHONUTF8": "1",
            "OMP_NUM_THREADS": str(THREADS),
            "TMPDIR": str(self.folder),
        }
        with NamedTemporaryFile("r", dir=self.folder) as kibibytes:
            # A child inherits its parent's peak memory, so the small GNU time must be the parent.
            measured = ["time", "--format=%M", f"--output={kibibytes.name}", "sh", "-c", command]
            start = time.perf_counter()
            done = subprocess.run(
                measured, cwd=self.folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True
            )
            seconds = time.perf_counter() - start
            if done.returncode:
                error_tail = done.stderr.decode(errors="replace")[-2000:]
                sys.exit(f"`{command}` failed with status {done.returncode}:\n{error_tail}")
            return Usage(seconds, int(kibibytes.read()) * 1024 / 1e6)


@contextmanager
def workspace(kept: Path | None = None, /, **texts: Bitext) -> Iterator[Workspace]:
    """A workspace that holds `texts`, in the folder `kept` or else in a temporary one."""
    with TemporaryDirectory(prefix="ssmt-bench-") as folder:
        space = Workspace((kept or Path(folder)).absolute())
        space.folder.mkdir(parents=True, exist_ok=True)
        space.write_bitexts(**texts)
        yield space


def prepare(peer_programs: Iterable[str]) -> None:
    """Stops now if a program is missing, and confines this process and its children to `THREADS` cores."""
    if not shutil.which("time"):
        sys.exit("GNU time is missing; install the package `time`")
    if missing := sorted({name for name in peer_programs if not shutil.which(_peers() / name)}):
        sys.exit(f"set SSMT_PEERS to a folder that holds {', '.join(missing)}")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])


def _peers() -> Path:
    return Path(os.environ.get("SSMT_PEERS", "")).absolute()
