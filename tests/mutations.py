"""Random damage to bytes, to text, and to the sections of a model behind checksums that fit them."""

import json
import math
import re
import struct

from xxhash import xxh3_64_intdigest as checksum

_ALIGNMENT, _BLOCK, _HEADER = 64, 1 << 20, 32
_WHOLE = [0, 1, 2, 3, 31, 32, 255, 65_535, 10**6, 2**31 - 1, 2**31, 2**32 - 1]
_REAL = [math.nan, math.inf, -math.inf, 3e38, -3e38, 1e-45, -1.0]
_JSON = [*_WHOLE, 2**63 - 1, 2**64 - 1, -1, 0.5, 1e38, -1e38, 1e300, None, True, "", "x", [], {}]
_TOKENS = [
    *(str(number).encode() for number in [*_WHOLE, *_REAL, 2**64, -1, "9" * 5000, "1e999", "²", "٣"]),
    *rb"||| - ? = [ ] # ( ) ({ }) <s> </s> <unk> NULL \data\ \end\ \2-grams: 0-0 255-255".split(),
    *(b"", b"\n", b"\r", b"\t", b" ", b"\0", b"\xff", b"\xc2\xa0", b"a " * 300),
]


def damaged(rng, data):
    """As by a bad disk, a broken download or a transfer as text."""
    at, length = rng.randrange(len(data)), rng.choice([1, 8, 512, 4096])
    before, after = data[:at], data[at:]
    return rng.choice(
        [
            lambda: before + bytes([after[0] ^ 1 << rng.randrange(8)]) + after[1:],
            lambda: before + rng.randbytes(length) + after[length:],
            lambda: before + bytes(length) + after[length:],
            lambda: before + rng.randbytes(length) + after,
            lambda: before + after[length:],
            lambda: before + after.replace(b"\n", b"\r\n"),
            lambda: before,
        ]
    )()


def edited_text(rng, text):
    """With a few tokens or lines replaced, lost, repeated or moved, or cut short."""
    for _ in range(rng.choice([1, 1, 2, 4])):
        parts = re.findall(rb"[\w.]+|\|\|\||\W" if rng.random() < 0.7 else rb".*\n|.+", text) or [b""]
        at = rng.randrange(len(parts))
        if rng.random() < 0.5:
            numbers = [index for index, part in enumerate(parts) if part[:1].isdigit()]
            at = rng.choice(numbers or [at])
        if rng.random() < 0.03:
            del parts[at:]
        else:
            parts[at] = rng.choice([*rng.choices(_TOKENS, k=3), rng.choice(parts), parts[at] * 2, b""])
        text = b"".join(parts)
    return text


def unpack(model):
    """A model's kind, and each section's version and bytes."""
    end = _HEADER + int.from_bytes(model[16:24], "little")
    directory, body = json.loads(model[_HEADER:end]), model[end + -end % _ALIGNMENT :]
    return directory["kind"], {
        name: (section["version"], body[section["offset"] :][: section["bytes"]])
        for name, section in directory["sections"].items()
    }


def pack(kind, sections):
    entries, body = {}, b""
    for name, (version, data) in sections.items():
        checksums = [checksum(data[at : at + _BLOCK]) for at in range(0, len(data), _BLOCK)]
        entries[name] = {"version": version, "offset": len(body), "bytes": len(data), "checksums": checksums}
        body += _padded(data)
    directory = json.dumps({"kind": kind, "sections": entries}).encode()
    header = b"\x89SSMT\r\n\x1a" + struct.pack("<3Q", 1, len(directory), checksum(directory))
    return _padded(header + directory) + body


def resealed(rng, model):
    """With one section changed, and valid checksums."""
    kind, sections = unpack(model)
    # Settings are few among the sections, but each holds many values.
    (name,) = rng.choices(list(sections), [1 + 9 * data.startswith(b'{"') for _, data in sections.values()])
    version, data = sections[name]
    if rng.random() < 0.03:
        data = rng.choice(list(sections.values()))[1]
    else:
        try:
            data = json.dumps(_edited_json(rng, json.loads(data))).encode()
        except ValueError:
            data = _edited_array(rng, data)
    return pack(kind, sections | {name: (version, data)})


def _padded(data):
    return data + bytes(-len(data) % _ALIGNMENT)


def _edited_json(rng, value):
    if isinstance(value, dict | list) and value and rng.random() < 0.95:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if (lot := rng.random()) < 0.1:
            del value[key]
        elif lot < 0.2 and isinstance(value, list):
            value.append(value[key])
        else:
            value[key] = _edited_json(rng, value[key])
        return value
    if isinstance(value, str) and value.startswith("{"):
        return json.dumps(_edited_json(rng, json.loads(value)))
    return value + rng.choice([-1, 1]) if type(value) is int and rng.random() < 0.3 else rng.choice(_JSON)


def _edited_array(rng, data):
    if len(data) < 4 or rng.random() < 0.15:
        length = rng.choice([1, 4, 8, 16, 64, len(data) // 2, len(data)])
        return rng.choice([data[: len(data) - length], data + data[:length], data + bytes(length)])
    words = [data[at : at + 4] for at in range(0, len(data), 4)]
    for _ in range(rng.choice([1, 1, 4, 1 + len(words) // 16])):
        at = rng.choice([0, len(words) - 1, *rng.choices(range(len(words)), k=8)])
        old = int.from_bytes(words[at], "little")
        new = rng.choice([rng.choice(_WHOLE), old + 1, old - 1, old ^ 1 << rng.randrange(32)])
        words[at] = rng.choice(
            [*[struct.pack("<I", new % 2**32)] * 3, struct.pack("<f", rng.choice(_REAL)), rng.choice(words)]
        )
    return b"".join(words)[: len(data)]
