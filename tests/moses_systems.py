"""Small Moses systems as files, and Moses2 to run them where SSMT_PEERS names its folder."""

import os
import random
import re
import subprocess
from itertools import product
from pathlib import Path

import pytest

PEERS = Path(os.environ.get("SSMT_PEERS", "")).absolute()
needs_moses = pytest.mark.skipif(
    not (PEERS / "moses2").exists(), reason="SSMT_PEERS does not name a folder with Moses' programs"
)

# As Moses' training writes them.
INI = """#########################
### MOSES CONFIG FILE ###
#########################

# input factors
[input-factors]
0

# mapping steps
[mapping]
0 T 0

[distortion-limit]
6

# feature functions
[feature]
UnknownWordPenalty
WordPenalty
PhrasePenalty
PhraseDictionaryMemory name=TranslationModel0 num-features=4 path=phrases input-factor=0 output-factor=0
LexicalReordering name=LexicalReordering0 num-features=6 type=wbe-msd-bidirectional-fe-allff path=orders
Distortion
KENLM name=LM0 factor=0 path=lm.arpa order=2

# dense weights for feature functions
[weight]
# The default weights are NOT optimized for translation quality. You MUST tune the weights.
UnknownWordPenalty0= 1
WordPenalty0= -1
PhrasePenalty0= 0.2
TranslationModel0= 0.1 0.2 0.3 0.4
LexicalReordering0= 0.11 0.12 0.13 0.14 0.15 0.16
Distortion0= 0.3
LM0= 0.5
"""
PHRASES = """bleue ||| blue ||| 0.9 0.8 0.7 0.6 ||| 0-0 ||| 4 5 3 ||| |||
l&apos; ||| the ||| 0.5 0.25 0.125 0.0625 ||| 0-0 ||| 8 2 1 ||| |||
île ||| island ||| 0.41 0.42 0.43 0.44 ||| 0-0 ||| 2 2 1 ||| |||
île ||| isle ||| 0.3 0 0.2 1e-07 ||| 0-0 ||| 1 2 1 ||| |||
"""
ORDERS = """bleue ||| blue ||| 0.2 0.3 0.5 0.15 0.8 0.05
l&apos; ||| the ||| 0.7 0.2 0.1 0.6 0.1 0.3
île ||| island ||| 0.35 0.55 0.1 0.25 0.35 0.4
"""
ARPA = """\\data\\
ngram 1=7
ngram 2=4

\\1-grams:
-3\t<unk>\t0
0\t<s>\t-1
-1\t</s>\t0
-1\tthe\t-2
-2\tblue\t-2
-2\tisland\t-2
-2.5\tisle\t0

\\2-grams:
-0.1\t<s> the
-0.2\tthe blue
-0.3\tblue island
-0.4\tisland </s>

\\end\\
"""
FILES = {"moses.ini": INI, "phrases": PHRASES, "orders": ORDERS, "lm.arpa": ARPA}
SENTENCES = ["l&apos; île bleue", "île", "l&apos; atoll bleue", "", "l' île"]


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / "moses.ini"


def random_system(seed, reordering_types, *, one_option_a_span=False):
    """Files and sentences: two unsorted tables, zeros, pairs without orientations, and unknown words."""
    rng = random.Random(seed)

    def numbers(count, low=0.01):
        return " ".join(f"{0 if rng.random() < 0.01 else rng.uniform(low, 1):.6g}" for _ in range(count))

    def table(scores, first_words):
        pairs = [
            f"{' '.join(source)} ||| {' '.join(rng.choices('vwxyz', k=rng.randint(1, 3)))}"
            for length, share in [(1, 0.8), (2, 0.3), (3, 0.05)]
            for source in product("abcde", repeat=length)
            if source[0] in first_words or not one_option_a_span
            for _ in range(rng.randint(1, 5) * (rng.random() < share))
        ]
        rng.shuffle(pairs)
        return pairs, "".join(f"{pair} ||| {numbers(scores)} ||| 0-0\n" for pair in pairs)

    def arpa(words):
        bigrams = [f"{a} {b}" for a, b in product(["<s>", *words], [*words, "</s>"]) if rng.random() < 0.5]
        unigrams = "".join(f"-{numbers(1)}\t{w}\t-{numbers(1)}\n" for w in ["<unk>", "<s>", "</s>", *words])
        text = f"\\data\\\nngram 1={len(words) + 3}\nngram 2={len(bigrams)}\n\n\\1-grams:\n{unigrams}"
        return text + "\n\\2-grams:\n" + "".join(f"-{numbers(1)}\t{b}\n" for b in bigrams) + "\n\\end\\\n"

    (first, files), (second, more) = table(4, "abc"), table(2, "de")
    files = {"first": files, "second": more, "lm0": arpa("vwxyzf"), "lm1": arpa("vwx")}
    features = {
        "UnknownWordPenalty name=U": 1,
        "WordPenalty name=W": 1,
        "PhrasePenalty name=P": 1,
        "Distortion name=D": 1,
        f"PhraseDictionaryMemory path=first table-limit={2 - one_option_a_span} num-features=4 name=T0": 4,
        "PhraseDictionaryMemory path=second table-limit=1 num-features=2 name=T1": 2,
        "KENLM path=lm0 name=L0": 1,
        "KENLM path=lm1 name=L1": 1,
    }
    for number, (kind, scores) in enumerate(reordering_types.items()):
        pairs = [pair for pair in first + second if rng.random() < 0.9] + ["f ||| f"]
        files[f"orders{number}"] = "".join(f"{pair} ||| {numbers(scores)}\n" for pair in pairs)
        features[
            f"LexicalReordering path=orders{number} type={kind} num-features={scores} name=R{number}"
        ] = scores
    weights = [f"{line.rpartition('=')[2]}= {numbers(scores, -0.2)}" for line, scores in features.items()]
    sections = ["[mapping]\n0 T 0\n1 T 1\n[distortion-limit]\n4\n[feature]", *features, "[weight]", *weights]
    files["moses.ini"] = "\n".join([*sections, ""])
    return files, [" ".join(rng.choices("aabbccddeefg", k=rng.randint(1, 6))) for _ in range(12)]


def run(folder, program, *arguments, text=""):
    command = [PEERS / program, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, input=text, capture_output=True, check=True, encoding="utf-8")


def moses_lists(ini, sentences, n):
    """For each sentence, each distinct text with its score and features, from a search without pruning."""
    search = ["-stack", 10**6, "-beam-threshold", 0, "-n-best-factor", 1000]
    text = "".join(f"{line}\n" for line in sentences)
    run(ini.parent, "moses2", "-f", ini, *search, "-n-best-list", "nbest", n, "distinct", text=text)
    lists = [{} for _ in sentences]
    for line in (ini.parent / "nbest").read_text(encoding="utf-8").splitlines():
        number, text, features, score = (field.strip() for field in line.split("|||"))
        values = {
            name: [*map(float, row.split())]
            for name, row in re.findall(r"(\S+)=((?: [^ =]+(?= |$))+)", features)
        }
        lists[int(number)][text] = (float(score), values)
    return lists
