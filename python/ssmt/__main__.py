"""`python -m ssmt` is the `ssmt` command."""

import sys

from ssmt.cli import main

if __name__ == "__main__":
    sys.exit(main())
