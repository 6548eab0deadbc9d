"""Small files with one kind of trouble each, and real files with known answers."""

from pathlib import Path

import pytest

import cpsolve
from tests.support import csv_rows

CASES = Path(__file__).parent / "cases"
READABLE = (".txt", ".csv", ".col")


@pytest.mark.parametrize(
    "case",
    [row for row in csv_rows(CASES / "expected.csv") if row["file"].endswith(READABLE)],
    ids=lambda case: case["file"],
)
def test_case(cli, case):
    ran = cli("colour", CASES / case["file"], "--json")
    if case["outcome"] == "error":
        assert ran.code == 2
        assert f"{case['file']}, line {case['error_line']}:" in ran.err
    elif case["outcome"] == "ambiguous":
        assert ran.code == 2 or ran.json["warnings"]
        assert "--no-header" in ran.err or "--format" in ran.err
    else:
        result = ran.json
        assert result["problem"] == {name: int(case[name]) for name in ("regions", "borders")}
        assert (result["status"], result["objective"]) == ("optimal", int(case["colours"]))
        if "self-loop" not in case["note"]:
            assert bool(result["warnings"]) == (case["outcome"] == "warn")


def test_real_maps(shared):
    rows = [
        r for r in csv_rows(shared / "maps/expected.csv") if r["file"].lower().endswith(READABLE)
    ]
    assert rows
    for row in rows:
        result = cpsolve.solve(cpsolve.read_map(shared / "maps" / row["file"]))
        assert result.problem == {name: int(row[name]) for name in ("regions", "borders")}
        assert (result.status, result.objective) == ("optimal", int(row["colours"]))


def test_the_counties_that_force_a_fifth_colour_are_named(cli, shared):
    ran = cli("colour", shared / "maps/county_adjacency.txt")
    assert "3,234 regions, 9,483 borders" in ran.err and "5 colours, optimal" in ran.err
    for county in ("Glades", "Hendry", "Martin", "Okeechobee", "Palm Beach"):
        assert f"{county} County, FL" in ran.err
    assert ran.out.startswith("01001\t")


def test_the_model_colours_mcgregors_map(shared):
    result = cpsolve.solve(cpsolve.read_map(shared / "maps/mcgregor110.txt"), "cpsat")
    assert (result.status, result.objective) == ("optimal", 4)


def test_dimacs_graphs_have_their_published_sizes(shared):
    for row in csv_rows(shared / "dimacs/best_known.csv"):
        problem = cpsolve.read_map(shared / "dimacs" / f"{row['name']}.col")
        assert problem.describe() == {"regions": int(row["vertices"]), "borders": int(row["edges"])}
