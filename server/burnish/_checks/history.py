"""Recent results, of which the nearest is the start for the next."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T")

_LENGTH = 6


class History(Generic[T]):
    """An editor goes back and forth between saved and unsaved text, and a loop between its start
    and its candidates, so the latest result is often not the nearest."""

    def __init__(self, entries: Iterable[T] = ()) -> None:
        self.entries = list(entries)

    def add(self, entry: T) -> None:
        """As the most recently used, which is first."""
        self.entries = [entry, *(old for old in self.entries if old is not entry)][:_LENGTH]

    def replace(self, old: T, new: T) -> None:
        self.entries = [entry for entry in self.entries if entry is not old]
        self.add(new)

    def nearest(self, distance: Callable[[T], int]) -> T | None:
        best: tuple[int, T] | None = None
        for entry in self.entries:
            measured = distance(entry)
            if best is None or measured < best[0]:
                best = (measured, entry)
            if not measured:
                break
        if best:
            self.add(best[1])
        return best[1] if best else None
