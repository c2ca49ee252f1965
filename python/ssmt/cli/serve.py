"""Serve models with LibreTranslate's API, for Weblate and other tools, and with
a page on which to translate a text, PO or XLIFF file. Needs the 'serve' extra.

A model learns from each correction at once. The corrections of NAME.ssmt are
kept beside it in NAME.corrections.tsv, a corpus that 'ssmt train' reads, and
are learned again at the next start. The model's file is not changed.

Only this machine can connect, unless --host says otherwise. That needs a key,
in the environment variable SSMT_API_KEY or in --key-file.

examples:
  ssmt serve fr-en.ssmt
  ssmt serve fr-en.ssmt en-fr.ssmt --port 8080 --memory old.tmx
  ssmt serve fr-en.ssmt --host 0.0.0.0 --key-file key.txt --allow-host mt.example.org
"""

import os
from argparse import ArgumentParser, Namespace

from ssmt.cli import options
from ssmt.formats.lines import read_lines


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("models", nargs="+", metavar="MODEL", help="one for each pair of languages")
    add("--host", metavar="HOST", help="the address to listen on (default: 127.0.0.1)")
    add("--port", type=int, metavar="PORT", help="0 is any free port (default: 5000)")
    add("--corrections", metavar="FOLDER", help="where to keep corrections (default: beside each model)")
    add("--memory", action="append", metavar="FILE", help="a one-file corpus of matches; may be repeated")
    options.add_threads(parser)
    add = parser.add_argument_group("access").add_argument
    add("--key-file", metavar="FILE", help="holds the key that clients must send")
    add(
        "--allow-host",
        action="append",
        dest="allowed_hosts",
        metavar="NAME",
        help="another name by which clients reach the server; may be repeated",
    )
    add = parser.add_argument_group("limits").add_argument
    for option, name, meaning in [
        ("--max-bytes", "body_bytes", "bytes in a request (default: 20,000,000)"),
        ("--max-characters", "characters", "characters to translate in a request (default: 500,000)"),
        ("--max-texts", "texts", "texts in a request (default: 5,000)"),
        ("--max-rate", "requests_per_minute", "requests a minute from one address (default: 60,000)"),
    ]:
        add(option, dest=name, type=options.count, metavar="N", help=meaning)
    add = parser.add_argument_group("languages, for a model that does not name them").add_argument
    add("--source-lang", metavar="L", help="the source language, such as fr or French")
    add("--target-lang", metavar="L", help="the target language, such as en or English")


def run(args: Namespace) -> None:
    from ssmt.serving import Limits, serve
    from ssmt.serving.guard import KEY_VARIABLE

    # There is no option for the key itself, because other users can read a command line.
    key = "".join(read_lines(args.key_file)).strip() if args.key_file else os.getenv(KEY_VARIABLE) or None
    limits = Limits(**options.given(args, "body_bytes", "characters", "texts", "requests_per_minute"))
    names = ("host", "port", "allowed_hosts", "corrections", "memory", "source_lang", "target_lang")
    serve(args.models, key=key, limits=limits, threads=args.threads, **options.given(args, *names))
