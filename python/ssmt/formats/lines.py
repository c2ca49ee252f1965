"""Input as lines of text."""

import codecs
from collections.abc import Iterator
from itertools import chain

from ssmt.errors import InputError
from ssmt.runtime.files import InputFile, StrPath

_BOM = "\ufeff"


def read_lines(path: StrPath, encoding: str = "utf-8") -> Iterator[str]:
    """Streams the lines of a file, or of standard input for `-`, without their line ends.

    Only LF and CRLF end a line, so that no character in a sentence can shift a parallel file. CR alone, as
    in Excel's formats for the Macintosh, does so in a file that has no LF.
    """
    return lines_of(InputFile(path, encoding))


def lines_of(file: InputFile) -> Iterator[str]:
    return chain.from_iterable(line_blocks(file))


def line_blocks(file: InputFile) -> Iterator[list[str]]:
    """Yields the lines in non-empty lists, which is much faster than yielding them one at a time."""
    decoder = codecs.getincrementaldecoder(file.encoding)()
    count = 0
    unfinished: list[str] = []
    for chunk in chain(file.chunks(), [b""]):
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeError as error:
            before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            raise _wrong_encoding(
                file, count + before.decode(file.encoding, "ignore").count("\n") + 1
            ) from None
        if not count and not unfinished and _is_misread_utf16(text):
            raise _wrong_encoding(file, 1)
        *lines, rest = text.split("\n")
        if lines:
            lines[0] = _trim("".join([*unfinished, lines[0]]))
            unfinished.clear()
            count += len(lines)
            yield list(map(_trim, lines)) if "\r" in text or _BOM in text else lines
        unfinished.append(rest)
    last = "".join(unfinished).removeprefix(_BOM)
    if not count and "\r" in last:
        yield last.removesuffix("\r").split("\r")
    elif last := _trim(last):
        yield [last]


def whole_text(file: InputFile) -> str:
    """The text with its line ends and byte-order mark as they are. A pipe must be `rereadable`."""
    # Reading the lines reports a wrong encoding, with its line.
    for _ in line_blocks(file):
        pass
    return b"".join(file.chunks()).decode(file.encoding)


def excerpt(text: str) -> str:
    """Shortens and quotes text, for use in a one-line message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def _trim(line: str) -> str:
    # Files joined with `cat` have byte-order marks after the first line too.
    return line.removeprefix(_BOM).rstrip("\r")


def _is_misread_utf16(text: str) -> bool:
    """UTF-16 with no byte-order mark often passes for UTF-8, but has a NUL beside every line end."""
    ends = text.count("\n")
    return text.count("\0") > ends + 1 and ends in (text.count("\n\0"), text.count("\0\n"))


def _wrong_encoding(file: InputFile, line: int) -> InputError:
    return file.error(
        line,
        f"the text is not {file.encoding}; save it as UTF-8, "
        "or name its encoding with --encoding (such as utf-16, utf-16-le or cp1252)",
    )
