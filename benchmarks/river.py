"""River crossings: every reference answer, from a hand-written solver and from the model."""

import time
from collections.abc import Iterator

import cpsolve
from benchmarks import harness
from benchmarks.harness import CPSOLVE, expect
from cpsolve import RiverCrossing
from cpsolve_models.river_terms import Kind, Rule, Terms

SOLVERS = ("astar", "cpsat")
# The model must list plans to count them; A* does not.
MOST_LISTED = 1000


def holds(problem: RiverCrossing, solver: str, optimum: str, plans: int) -> cpsolve.Result:
    counting = solver != "cpsat" or plans <= MOST_LISTED
    result = cpsolve.solve(
        problem, solver, count=counting, time_limit=10 if optimum == "none" else 300
    )
    expect(str(result.objective).lower() == optimum, (problem, result))
    if result.status != "unknown":
        expect(
            result.stopped_by is None and (not counting or result.count == plans), (problem, result)
        )
    return result


def missionaries() -> None:
    def rows() -> Iterator[list[object]]:
        table = harness.shared_rows("puzzles/river.csv")
        for solver in SOLVERS:
            started = time.perf_counter()
            for row in table:
                numbers = (int(row[name]) for name in ("missionaries", "cannibals", "boat"))
                problem = RiverCrossing.missionaries(*numbers, safe_boat=row["rule"] != "banks")
                result = holds(problem, solver, row["crossings"], int(row["shortest_plans"]))
                expect(result.status != "unknown", (problem, result))
            yield [f"`{solver}`", len(table), f"{time.perf_counter() - started:.1f} s"]

    harness.table(["Missionaries and cannibals", "Rows that hold", "Time for all"], rows())


def variant(name: str) -> RiverCrossing:
    numbers = [int(word) for word in name.replace("boat", "").split("_") if word.isdigit()]
    if name.startswith("bridge"):
        return RiverCrossing(name, Terms(tuple(Kind(str(cost), cost=cost) for cost in numbers), 2))
    if name.startswith("jealous"):
        couples, boat = numbers
        kinds = tuple(Kind(f"{who} {n}") for who in ("husband", "wife") for n in range(couples))
        rules = tuple(
            Rule((couples + n,), "not_with", tuple(set(range(couples)) - {n}), unless=(n,))
            for n in range(couples)
        )
        return RiverCrossing(name, Terms(kinds, boat, rules))
    return RiverCrossing.load(name.removeprefix("japanese_").replace("_", "-"))


def variants() -> None:
    def rows() -> Iterator[list[object]]:
        for row in harness.shared_rows("puzzles/river_variants.csv"):
            known = row["optimal_cost"], int(row["optimal_plans_labelled"])
            results = [holds(variant(row["puzzle"]), solver, *known) for solver in SOLVERS]
            cells = (f"{result.status}, {result.seconds['total']:.2f} s" for result in results)
            yield [row["puzzle"].replace("_", " "), known[0], *cells]

    harness.table(["Puzzle", "Optimum", *(f"`{solver}`" for solver in SOLVERS)], rows())


def first_run() -> None:
    run = harness.first_run([*CPSOLVE, "river"])
    expect("11 crossings, optimal" in run.stderr, run.stderr)
    harness.table(["First run", "Time"], [["`cpsolve river`", f"{run.seconds:.2f} s"]])


if __name__ == "__main__":
    harness.main({"first-run": first_run, "variants": variants, "missionaries": missionaries})
