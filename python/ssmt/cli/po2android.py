"""Writes a translated catalogue as Android string resources.

translate-toolkit, which must be installed, has android2po but no command for
the way back. Translations that are marked as needing review are written too.

examples:
  python -m ssmt.cli.po2android -t values/strings.xml fr.po values-fr/strings.xml
"""

import sys
from argparse import Namespace
from collections.abc import Sequence

from ssmt.cli.options import check_files
from ssmt.cli.parser import Parser
from ssmt.cli.process import exit_status
from ssmt.errors import InputError
from ssmt.runtime.files import InputFile
from ssmt.runtime.output import block_writer


def main(arguments: Sequence[str] | None = None) -> int:
    parser = Parser("python -m ssmt.cli.po2android", str(__doc__))
    parser.add_argument("-t", "--template", required=True, metavar="FILE", help="what android2po converted")
    parser.add_argument("catalogue", metavar="PO", help="from 'ssmt translate'")
    parser.add_argument("output", metavar="OUTPUT", help="where to write the translated resources")
    return exit_status(lambda: _convert(parser.parse_args(arguments)))


def _convert(args: Namespace) -> None:
    check_files(args.output, args.template, args.catalogue)
    try:
        from translate.storage.aresource import AndroidResourceFile
        from translate.storage.pypo import pofile
    except ImportError:
        raise InputError("this needs translate-toolkit; run: pip install translate-toolkit") from None
    template, catalogue = (b"".join(InputFile(path).chunks()) for path in (args.template, args.catalogue))
    try:
        resources, messages = AndroidResourceFile.parsestring(template), pofile.parsestring(catalogue)
    except (SyntaxError, ValueError) as error:
        raise InputError(
            f"{args.template}, {args.catalogue}: {error}; give Android's XML file, and then the PO file"
        ) from None
    resources.settargetlanguage(messages.gettargetlanguage())
    translations = {name: message.target for message in messages.units for name in message.getlocations()}
    for unit in list(resources.units):
        # Android takes a missing string from the source language's file.
        if unit.istranslatable() and translations.get(unit.getid()):
            unit.target = translations[unit.getid()]
        else:
            resources.removeunit(unit)
    with block_writer(args.output) as write:
        write(bytes(resources))


if __name__ == "__main__":
    sys.exit(main())
