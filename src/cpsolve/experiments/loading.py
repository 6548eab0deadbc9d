"""Follow an instance's recipe."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import cpsolve
from cpsolve.core.budget import Budget
from cpsolve.core.problem import Problem


def loader(
    recipe: Mapping[str, Any], files: Mapping[str, Any], puzzle: str
) -> Callable[[Budget], Problem]:
    """Import and generate now. What is returned does the reading, which is on a run's clock."""
    if puzzle == "colour":
        return _map_loader(recipe, files)
    if puzzle == "queens":
        problem: Problem = cpsolve.Queens(recipe["n"])
    elif puzzle == "slide":
        problem = cpsolve.SlidingPuzzle(recipe["board"], size=recipe["size"])
    elif "missionaries" in recipe:
        numbers = recipe["missionaries"]
        problem = cpsolve.RiverCrossing.missionaries(*numbers, safe_boat=recipe["safe_boat"])
    else:
        problem = cpsolve.RiverCrossing.load(recipe.get("shipped") or files[recipe["file"]])
    return lambda _: problem


def _map_loader(recipe: Mapping[str, Any], files: Mapping[str, Any]) -> Callable[[Budget], Problem]:
    from cpsolve.colouring.generate import generate
    from cpsolve.formats.pins import with_pins

    generated = generate(*recipe["generate"]) if "generate" in recipe else None
    read = generated or partial(cpsolve.read_map, files[recipe["file"]], **recipe["reading"])

    def load(budget: Budget) -> Problem:
        problem = read(budget=budget) if callable(read) else read
        return with_pins(problem, files[recipe["fix"]]) if "fix" in recipe else problem

    return load
