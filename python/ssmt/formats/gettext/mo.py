"""The entries of a compiled gettext catalogue (MO)."""

import struct

from ssmt.errors import InputError
from ssmt.formats.gettext.syntax import Entries, Entry
from ssmt.runtime.files import InputFile

# A file starts with one of these, which gives the order of the bytes in its numbers.
BYTE_ORDERS = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}
# From revision 1, this place holds the number of messages with a directive such as %<PRIu64>, stored apart.
_SYSTEM_DEPENDENT_COUNT = 36


def compiled_entries(file: InputFile, data: bytes) -> Entries:
    """Python's gettext module is not used, since it drops each msgid_plural. `line` is an entry's number."""
    order = BYTE_ORDERS[data[:4]]

    def string(table: int, index: int) -> str:
        length, start = struct.unpack_from(f"{order}2I", data, table + 8 * index)
        (content,) = struct.unpack_from(f"{length}s", data, start)
        return str(content.decode(file.encoding))

    entries = []
    try:
        revision, count, messages, translations = struct.unpack_from(f"{order}4I", data, 4)
        for index in range(count):
            context, has_context, message = string(messages, index).rpartition("\x04")
            one, _, many = message.partition("\0")
            forms = dict(enumerate(string(translations, index).split("\0")))
            entries.append(Entry(one, many, context if has_context else None, forms, line=index + 1))
        (apart,) = (
            struct.unpack_from(f"{order}I", data, _SYSTEM_DEPENDENT_COUNT) if revision & 0xFFFF else [0]
        )
    except struct.error:
        raise InputError(f"{file.name}: the file is cut short or damaged; compile or copy it again") from None
    except UnicodeError:
        raise InputError(
            f"{file.name}: its messages are not {file.encoding}; name their encoding with --encoding"
        ) from None
    return Entries(entries, {"system-dependent": apart})
