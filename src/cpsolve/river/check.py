"""The checker: replay a plan with real heaps of travellers."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from cpsolve.core.errors import CheckError
from cpsolve_models.river_terms import Terms


def plan(terms: Terms, loads: Any) -> int:
    """Return the cost of a valid plan."""
    if not isinstance(loads, Sequence):
        raise CheckError("a plan should be a list of crossings")
    near: Counter[int] = Counter({k: kind.number for k, kind in enumerate(terms.kinds)})
    far: Counter[int] = Counter()
    _keep_rules(terms, near, "at the start", in_boat=False)
    here, there, cost = near, far, 0
    for number, load in enumerate(loads, 1):
        when = f"crossing {number}"
        aboard = _boarding(terms, load, here, when)
        here -= aboard
        there += aboard
        _keep_rules(terms, aboard, f"in the boat on {when}", in_boat=True)
        for bank in (near, far):
            _keep_rules(terms, bank, f"on a bank after {when}", in_boat=False)
        if terms.fare == "sum":
            cost += sum(terms.kinds[k].cost * count for k, count in aboard.items())
        else:
            cost += max(terms.kinds[k].cost for k in aboard)
        here, there = there, here
    if near.total():
        raise CheckError(f"{near.total()} travellers are still on the near bank at the end")
    return cost


def _boarding(terms: Terms, load: Any, bank: Counter[int], when: str) -> Counter[int]:
    shaped = isinstance(load, Sequence) and len(load) == len(terms.kinds)
    if not shaped or any(type(count) is not int or count < 0 for count in load):
        raise CheckError(f"{when} should give a whole number for each kind of traveller")
    aboard = +Counter(dict(enumerate(load)))
    if not aboard <= bank:
        raise CheckError(f"{when} takes someone who is not on the boat's bank")
    if aboard.total() > terms.boat:
        raise CheckError(f"{when} has {aboard.total()} in a boat for {terms.boat}")
    if not any(terms.kinds[k].rows for k in aboard):
        raise CheckError(f"{when} has nobody who can row")
    return aboard


def _keep_rules(terms: Terms, place: Counter[int], where: str, *, in_boat: bool) -> None:
    for number, rule in enumerate(terms.rules, 1):
        if not (rule.in_boat if in_boat else rule.on_banks) or any(place[k] for k in rule.unless):
            continue
        who, others = sum(place[k] for k in rule.who), sum(place[k] for k in rule.others)
        if who and (others if rule.test == "not_with" else others > who):
            raise CheckError(f"rule {number} is broken {where}")
