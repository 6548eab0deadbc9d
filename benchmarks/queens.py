"""Queens: counting beside a plain C loop, placing on large boards, and the published counts."""

import subprocess
from collections.abc import Iterator

from benchmarks import harness
from benchmarks.harness import CPSOLVE, ROOT, WORK, expect


def counting() -> None:
    program = WORK / "queens_mirror"
    subprocess.run(["cc", "-O3", "-o", program, ROOT / "benchmarks/queens_mirror.c"], check=True)
    harness.run([*CPSOLVE, "queens", 13, "--count"])  # compiles
    peer = harness.run([program, 17])
    rows = [["C, mirror symmetry, `-O3`", f"{peer.seconds:.2f} s", "1", "-"]]
    runs = harness.side_by_side(
        [[*CPSOLVE, "queens", 17, "--count", "--workers", n] for n in (1, 2)], 7
    )
    for label, run in zip(("one worker", "two workers"), runs, strict=True):
        expect(run.stdout == peer.stdout, run.stdout)
        ratios = f"{run.seconds / peer.seconds:.2f}", f"{runs[0].seconds / run.seconds:.2f}x"
        rows.append([f"`bitboard`, {label}", f"{run.seconds:.2f} s", *ratios])
    harness.table(["Counting 17 queens", "Time", "Share of C's", "Speed-up"], rows)


def placing() -> None:
    def rows() -> Iterator[list[str]]:
        harness.run([*CPSOLVE, "queens", 100_000])  # compiles
        for arguments, measure in (
            ("queens 8", harness.first_run),
            ("queens 1000000", harness.median_run),
            ("queens 150 --solver cpsat", harness.median_run),
        ):
            run = measure([*CPSOLVE, *arguments.split()])
            expect("queens placed" in run.stderr, run.stderr)
            note = ", first run" if measure is harness.first_run else ""
            yield [f"`cpsolve {arguments}`{note}", f"{run.seconds:.2f} s"]

    harness.table(["Placing", "Time"], rows())


def published_counts() -> None:
    import cpsolve

    def rows() -> Iterator[list[object]]:
        for solver in cpsolve.solvers("queens"):
            if not solver.exact or solver.name == "auto":
                continue
            largest = 17 if solver.name == "bitboard" else 10
            for row in harness.shared_rows("puzzles/queens.csv")[:largest]:
                for unique, column in ((False, "total"), (True, "fundamental")):
                    problem = cpsolve.Queens(int(row["n"]), count=True, unique=unique)
                    result = cpsolve.solve(problem, solver.name)
                    expect(result.count == int(row[column]), result)
            yield [f"`{solver.name}`", largest]

    harness.table(["Solver", "Total and unique counts match up to"], rows())


if __name__ == "__main__":
    harness.main({"counting": counting, "placing": placing, "counts": published_counts})
