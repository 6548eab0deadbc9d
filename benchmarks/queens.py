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
    # Twelve queens take a few milliseconds to count, so that run measures the start-up.
    one, two, start_up = harness.side_by_side(
        [
            [*CPSOLVE, "queens", n, "--count", "--workers", w]
            for n, w in ((17, 1), (17, 2), (12, 1))
        ],
        7,
    )
    rows = [["C, mirror symmetry, `-O3`", f"{peer.seconds:.2f} s", "1", "-", "-"]]
    for label, run in (("one worker", one), ("two workers", two)):
        expect(run.stdout == peer.stdout, run.stdout)
        net = (one.seconds - start_up.seconds) / (run.seconds - start_up.seconds)
        ratios = (
            f"{run.seconds / peer.seconds:.2f}",
            f"{one.seconds / run.seconds:.2f}x",
            f"{net:.2f}x",
        )
        rows.append([f"`bitboard`, {label}", f"{run.seconds:.2f} s", *ratios])
    without = f"Without the {start_up.seconds:.2f} s start-up"
    harness.table(["Counting 17 queens", "Time", "Share of C's", "Speed-up", without], rows)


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
