"""The plain data that the river models take. Kinds of traveller are numbered from 0."""

from typing import Literal, NamedTuple


class Kind(NamedTuple):
    name: str
    number: int = 1
    rows: bool = True
    cost: int = 1


class Rule(NamedTuple):
    """Wherever any of `who` are, and none of `unless`, the `others` must be absent, or else
    (for "never_outnumbered_by") no more than `who`."""

    who: tuple[int, ...]
    test: Literal["not_with", "never_outnumbered_by"]
    others: tuple[int, ...]
    unless: tuple[int, ...] = ()
    on_banks: bool = True
    in_boat: bool = True


class Terms(NamedTuple):
    kinds: tuple[Kind, ...]
    boat: int
    """How many the boat holds."""
    rules: tuple[Rule, ...] = ()
    fare: Literal["slowest", "sum"] = "slowest"
    """A crossing costs what its dearest traveller does, or what they all do."""
