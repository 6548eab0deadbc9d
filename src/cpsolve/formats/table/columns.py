"""Choose the two columns of a table that hold the bordering regions."""

from itertools import combinations
from statistics import fmean

from cpsolve.core.errors import unknown_name
from cpsolve.formats.request import Request
from cpsolve.formats.table.layout import Layout, is_count, is_number, words_of

Pair = tuple[int, int]

_OPPOSITES = (
    ("from", "to"),
    ("source", "target"),
    ("src", "dst"),
    ("origin", "destination"),
    ("src", "nbr"),
    ("focal", "neighbor"),
    ("u", "v"),
)


def choose_columns(layout: Layout, request: Request, *, surely_pairs: bool) -> Pair:
    table = _Table(layout)
    if request.columns is not None:
        return _as_asked(table, request)
    if len(table.used) <= 2:
        return _only_two(table, layout)

    pair = table.ids_beside_names() or table.named_as_opposites() or table.only_sharing_pair()
    first_two = (table.used[0], table.used[1])
    if pair is None and table.has_weights():
        if not surely_pairs and table.could_be_lists():
            raise request.error(
                "these rows could be pairs with a weight, or an adjacency list (a region, then its "
                "neighbours); pick two with --columns, or give --format pairs (the first two) "
                "or --format adjacency",
                layout.body[0].line,
            )
        pair = first_two
    if pair is None:
        raise request.error(
            f"there are {len(table.used)} columns, and it is not clear which two hold the regions; "
            "give --columns A,B (names, or positions from 1), or --format adjacency if each row "
            "lists a region and all its neighbours",
            (layout.header or layout.body[0]).line,
        )
    chosen = f"read the borders from columns {table.name(pair[0])} and {table.name(pair[1])}"
    if pair == first_two and table.has_weights():
        request.warnings.append(
            f"{chosen}, and ignored column {table.name(table.used[2])} as a weight "
            "(a weight of zero is still a border); --columns picks others"
        )
    else:
        request.notes.append(chosen)
    for column in table.used:
        if {cell.lower() for cell in table.labels[column]} >= {"true", "false"}:
            request.warnings.append(
                f"column {table.name(column)} was ignored, so a false row is still a border"
            )
    return pair


class _Table:
    def __init__(self, layout: Layout) -> None:
        self.headings = layout.header.cells if layout.header else []
        self.cells = [
            [row.cells[at] for row in layout.body if row.cells[at:] and row.cells[at]]
            for at in range(layout.width)
        ]
        self.rows = [row.cells for row in layout.body if len(row.cells) >= layout.width]
        self.labels = [set(column) for column in self.cells]
        self.used = [at for at, column in enumerate(self.cells) if column]
        if len(self.used) > 2 and self.headings[:1] == [""]:
            self.used = [at for at in self.used if at]  # a data frame's index

    def name(self, column: int) -> str:
        heading = self.headings[column] if column < len(self.headings) else ""
        return f"{column + 1} ({heading})" if heading else str(column + 1)

    def share(self, a: int, b: int) -> bool:
        return not self.labels[a].isdisjoint(self.labels[b])

    def numeric(self, column: int) -> bool:
        return all(map(is_number, self.labels[column]))

    def has_weights(self) -> bool:
        return self.numeric(self.used[2]) and all(
            self.numeric(extra) or not any(self.share(extra, at) for at in self.used[:2])
            for extra in self.used[3:]
        )

    def could_be_lists(self) -> bool:
        """An adjacency list gives each region one row, and has only regions in it."""
        first, third = self.used[0], self.used[2]
        whole = all(map(is_count, self.labels[first] | self.labels[third]))
        return whole and len(self.labels[first]) == len(self.cells[first]) and not self.weighed()

    def weighed(self) -> bool:
        heading = words_of("".join(self.headings[self.used[2] :][:1]))
        return not {"weight", "length", "distance", "cost", "km", "w"}.isdisjoint(heading)

    def only_sharing_pair(self) -> Pair | None:
        sharing = [pair for pair in combinations(self.used[:50], 2) if self.share(*pair)]
        if len(sharing) != 1:
            return None
        # Whole-number weights meet the regions' numbers by chance.
        all_numbers = all(map(self.numeric, self.used[:3]))
        by_chance = self.has_weights() and all_numbers and (not self.headings or self.weighed())
        flags = self._values(sharing[0]) <= {"0", "1", "yes", "no"}
        return None if by_chance or flags else sharing[0]

    def named_as_opposites(self) -> Pair | None:
        words = {at: words_of(self.headings[at]) for at in self.used if self.headings[at:]}
        for one, other in _OPPOSITES:
            pair = [at for word in (one, other) for at in words if word in words[at]]
            if len(pair) == 2 and one in words[pair[0]] and other in words[pair[1]]:
                return (pair[0], pair[1]) if pair[0] != pair[1] else None
        # region1 and region2 are a pair, but neighbour1 and neighbour2 begin a list.
        twins = [(a, b) for a, b in combinations(words, 2) if words[a] == words[b] != []]
        listing = twins and words[twins[0][0]][0].startswith(("neigh", "nb", "adj", "border"))
        return twins[0] if len(twins) == 1 and not listing and len(self.used) == 3 else None

    def ids_beside_names(self) -> Pair | None:
        """For id, name, id, name, in that or a like order, the two ids."""
        if len(self.used) < 4:
            return None
        a, b, c, d = self.used[:4]
        for pairs in (((a, c), (b, d)), ((a, b), (c, d))):
            if not all(self._twins(*pair) for pair in pairs):
                continue
            ids, names = sorted(pairs, key=self._wordiness)
            # A state's code beside a county's name is no id: it stands for several names.
            named = {
                (row[i], row[n])
                for row in self.rows
                for i, n in zip(ids, names, strict=True)
                if row[i]
            }
            if len(named) <= 1.35 * len(self._values(ids)) and not self.numeric(names[0]):
                return ids
        return None

    def _twins(self, a: int, b: int) -> bool:
        endings = [words_of(heading)[-1:] for heading in self.headings]
        return self.share(a, b) or (bool(endings[b:]) and endings[a] == endings[b] != [])

    def _values(self, pair: Pair) -> set[str]:
        return self.labels[pair[0]] | self.labels[pair[1]]

    def _wordiness(self, pair: Pair) -> tuple[bool, float]:
        return not self.numeric(pair[0]), fmean(map(len, self._values(pair)))


def _only_two(table: _Table, layout: Layout) -> Pair:
    if len(table.used) == 2 and not (table.headings[1:] and all(table.headings[:2])):
        return table.used[0], table.used[1]
    headed = [at for at, heading in enumerate(table.headings) if heading]
    if len(table.used) == 2 and len(headed) > 3 and table.used != [0, 1]:
        return table.used[0], table.used[1]
    first = table.used[0] if table.used and table.used[0] + 1 < layout.width else 0
    return first, first + 1


def _as_asked(table: _Table, request: Request) -> Pair:
    def find(column: str) -> int:
        for spelling in (str, str.casefold):
            headings = [spelling(heading) for heading in table.headings]
            if spelling(column) in headings:
                return headings.index(spelling(column))
        if is_count(column) and 1 <= int(column) <= len(table.cells):
            return int(column) - 1
        known = [*filter(None, table.headings), *map(str, range(1, len(table.cells) + 1))]
        raise request.error(f"--columns: {unknown_name('column', column, known)}")

    found = [find(str(column).strip()) for column in request.columns or ()]
    if len(found) != 2 or found[0] == found[1]:
        raise request.error("--columns takes two different columns, as in --columns from,to or 1,3")
    return found[0], found[1]
