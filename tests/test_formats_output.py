import errno
import os
import stat
import subprocess
import sys

import pytest
from ssmt.errors import InputError
from ssmt.formats.lines import read_lines
from ssmt.runtime.output import atomic_output, check_output, write_lines

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "out"
    path.write_bytes(b"old")
    return path


@pytest.mark.parametrize(
    ("raised", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space left"), InputError)],
)
def test_a_failure_leaves_the_old_file_and_nothing_else(old, raised, seen):
    with pytest.raises(seen), atomic_output(old) as file:
        file.write(b"new")
        raise raised
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


@posix
def test_a_new_file_follows_the_umask(tmp_path):
    before = os.umask(0o027)
    try:
        write_lines(tmp_path / "new", ["a"])
    finally:
        os.umask(before)
    assert mode(tmp_path / "new") == 0o640


@posix
@pytest.mark.parametrize("permissions", [0o600, 0o664])
def test_an_existing_file_keeps_its_permissions(old, permissions):
    old.chmod(permissions)
    with atomic_output(old) as file:
        file.write(b"new")
        assert [mode(path) for path in old.parent.iterdir() if path != old] == [0o600]
    assert (old.read_bytes(), mode(old)) == (b"new", permissions)


@posix
def test_a_symbolic_link_is_followed(old):
    link = old.with_name("link")
    link.symlink_to(old.name)
    write_lines(link, ["new"])
    assert link.is_symlink()
    assert old.read_bytes() == b"new\n"


@posix
def test_a_pipe_is_written_in_place(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    check_output(pipe, [pipe])
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_lines(pipe, ["a"])
        assert reader.read() == b"a\n"
    assert pipe.is_fifo()


@posix
@pytest.mark.parametrize("name", ["/dev/stdout", "-", None])
def test_standard_output_is_utf8_and_keeps_what_it_is_appended_to(old, name):
    script = f"from ssmt.runtime.output import *; check_output({name!r}); write_lines({name!r}, ['\\xe9'])"
    with old.open("ab") as file:
        environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
        subprocess.run([sys.executable, "-c", script], stdout=file, env=environment, check=True)
    assert old.read_bytes() == "oldé\n".encode()


@pytest.mark.parametrize("compression", ["gz", "xz", "bz2", "zst"])
def test_the_extension_chooses_the_compression(tmp_path, compression):
    path = tmp_path / f"out.{compression}"
    write_lines(path, ["é", ""] * 500)
    assert path.stat().st_size < 500
    assert list(read_lines(path)) == ["é", ""] * 500


def test_the_longest_name_can_be_written(tmp_path):
    write_lines(tmp_path / ("n" * 255), ["a"])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["a\n"]


def test_an_input_under_any_name_is_refused_as_output(old):
    other = old.with_name("other")
    os.link(old, other)
    with pytest.raises(InputError, match="also an input"):
        check_output(old, [None, old.with_name("absent"), other])


@pytest.mark.parametrize(
    ("name", "cause"),
    [("", "is a folder"), ("new/", "is a folder"), ("absent/out", "does not exist"), ("out/a", "out/a: ")],
)
def test_an_impossible_output_is_refused(old, name, cause):
    with pytest.raises(InputError, match=cause):
        check_output(f"{old.parent}/{name}", [])
    with pytest.raises(InputError, match=cause):
        write_lines(f"{old.parent}/{name}", ["a"])


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="root may write anywhere")
def test_a_read_only_file_or_folder_is_refused(old):
    old.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        check_output(old, [])
    old.with_name("locked").mkdir(0o555)
    with pytest.raises(InputError, match="cannot write"):
        check_output(old.with_name("locked") / "out", [])


def test_checking_leaves_nothing_behind(old):
    check_output(old.with_name("new"), [old])
    assert list(old.parent.iterdir()) == [old]
