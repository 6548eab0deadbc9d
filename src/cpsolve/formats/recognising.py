"""Tell a text file's format from its content, and failing that from its name."""

import re
from pathlib import PurePath

from cpsolve.formats import census, dimacs, gml, magic
from cpsolve.formats.request import Request

_HEAD_BYTES = 1 << 16
_BY_SUFFIX = {
    ".col": "dimacs",
    ".mtx": "mtx",
    ".graph": "metis",
    ".mgraph": "metis",
    ".metis": "metis",
    ".gal": "gal",
    ".g6": "graph6",
    ".s6": "graph6",
    ".graphml": "graphml",
    ".gml": "gml",
    ".json": "json",
    ".geojson": "json",
    ".topojson": "json",
}
_BY_OPENING = (
    (rb"(?i)%%MatrixMarket", "mtx"),
    (rb"<(\?xml|!--|!DOCTYPE|(\w+:)?graphml)", "graphml"),
    (rb"""\{\s*["'][^"'\n]*["']\s*:|\[\s*\{""", "json"),
    (rb">>(graph|sparse)6<<", "graph6"),
)


def text_format(request: Request) -> str:
    head = request.data[:_HEAD_BYTES].lstrip()
    for opening, name in _BY_OPENING:
        if re.match(opening, head):
            return name
    if dimacs.recognises(head):
        return "dimacs"
    if named := _BY_SUFFIX.get(_suffix(request.member or request.name)):
        return named
    if gml.OPENING.search(head.decode(errors="replace")):
        return "gml"
    if _reads_as_gal(head):
        return "gal"
    return "census" if census.recognises(head) else "table"


def _suffix(name: str) -> str:
    path = PurePath(name.lower())
    return PurePath(path.stem).suffix if path.suffix in magic.PACKED_SUFFIXES else path.suffix


def _reads_as_gal(head: bytes) -> bool:
    """Lines `ID COUNT` alternate with lines of that many words, and not all of those are pairs."""
    lines = [line.split() for line in head.splitlines()[1:41]]
    records = list(zip(lines[::2], lines[1::2], strict=False))
    fitting = all(len(own) == 2 and own[1] == b"%d" % len(listed) for own, listed in records)
    return fitting and len(records) > 1 and any(len(listed) != 2 for _, listed in records)
