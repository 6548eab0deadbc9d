"""The object-oriented solution, after Timothy Budd's: the queens find their own rows.

Each queen is fixed to a column, and knows only her row and her left neighbour. Budd's queens find
and advance by mutual recursion, which overflows Python's stack at 14; these pass the turn in a loop.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from cpsolve.core.budget import Budget
from cpsolve.core.result import Answer
from cpsolve.core.tally import Tally
from cpsolve.queens.problem import Placement, Queens


@dataclass
class Board:
    """What the queens stand on: its size, and the watch kept on their moves."""

    size: int
    budget: Budget
    moves: int = 0

    def note(self, step: str, queen: "Queen") -> None:
        self.moves += 1
        self.budget.check()
        if self.budget.observer.tracing:
            self.budget.observer.step(f"{step} column {queen.column}, row {queen.row}")


class Queen:
    def __init__(self, board: Board, column: int, neighbour: "Queen | None") -> None:
        self.board, self.column, self.neighbour = board, column, neighbour
        self.row = 1

    def with_neighbours(self) -> Iterator["Queen"]:
        queen: Queen | None = self
        while queen:
            yield queen
            queen = queen.neighbour

    def can_attack(self, row: int, column: int) -> bool:
        """Whether she, or a queen to her left, attacks the square."""
        return any(abs(row - q.row) in (0, column - q.column) for q in self.with_neighbours())

    def find_row(self) -> bool:
        """Settle on an acceptable row, from her present one on, moving her neighbours if need be."""
        waiting = [self]
        while waiting:
            queen = waiting[-1]
            if queen.row > self.board.size:
                if queen.neighbour is None:
                    return False
                # Out of rows: she starts again, once her neighbour has advanced.
                self.board.note("back up from", queen.neighbour)
                queen.row = 1
                queen.neighbour.row += 1
                waiting.append(queen.neighbour)
            elif queen.neighbour and queen.neighbour.can_attack(queen.row, queen.column):
                self.board.note("reject", queen)
                queen.row += 1
            else:
                self.board.note("try", queen)
                waiting.pop()
        return True

    def advance(self) -> bool:
        """Move on to her next acceptable row. False when there is none, whatever the others do."""
        self.row += 1
        return self.find_row()


def placements(board: Board) -> Iterator[Placement]:
    last = None
    for column in range(1, board.size + 1):
        last = Queen(board, column, last)
        if not last.find_row():
            return
    while last:
        yield tuple(queen.row for queen in last.with_neighbours())[::-1]
        if not last.advance():
            return


def solve(problem: Queens, budget: Budget) -> Answer:
    tally, board = Tally(problem, budget), Board(problem.n, budget)
    finished = tally.drain(placements(board))
    return tally.answer(finished=finished, stats={"nodes": board.moves})
