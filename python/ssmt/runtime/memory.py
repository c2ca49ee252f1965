"""The cap that `--memory` sets on the training of translators and language models."""

import math
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass

from ssmt import _core
from ssmt.errors import InputError, warn
from ssmt.runtime.arguments import whole_number

MB = 1_000_000
# A budget that is this many times too small may not even suffice to read the text.
_HOPELESS = 1.5


def checked_budget(megabytes: int) -> int:
    return whole_number("the memory budget, in MB,", megabytes, 1, 10**9)


def memory_cap(megabytes: int | None) -> AbstractContextManager[object]:
    """Within it, the core keeps large arrays in temporary files, and stops if that is not enough."""
    return nullcontext() if megabytes is None else closing(_core.MemoryCap(checked_budget(megabytes)))


@dataclass(frozen=True)
class MemoryNeeds:
    """The bytes that training `what` cannot keep on disk, and the further ones that it reads at random."""

    what: str
    resident: int
    random: int

    def check_so_far(self, megabytes: int | None) -> None:
        """For a text that is still being read. Only a hopeless budget is refused before the need is known."""
        if megabytes is not None and self.resident > _HOPELESS * megabytes * MB:
            raise self._refusal("more than", megabytes)

    def check(self, megabytes: int | None) -> None:
        if megabytes is None:
            return
        if self.resident > megabytes * MB:
            raise self._refusal("at least", megabytes)
        if (quick := self.resident + self.random) > megabytes * MB:
            warn(
                f"with less than about {math.ceil(quick / MB)} MB, {self.what} may train many times more "
                "slowly; raise --memory if you can"
            )

    def _refusal(self, bound: str, megabytes: int) -> InputError:
        return InputError(
            f"{self.what} needs {bound} {math.ceil(self.resident / MB)} MB to train, and the budget is "
            f"{megabytes} MB; raise --memory, or use less text"
        )
