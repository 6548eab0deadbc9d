"""JSON: adjacency objects, node-link graphs and lists of pairs. Polygons are passed on."""

import json
from collections.abc import Iterator
from typing import Any

from cpsolve.colouring.problem import MapColouring
from cpsolve.core.extras import require_geo
from cpsolve.core.words import as_label
from cpsolve.formats.json_parsing import Members, parse
from cpsolve.formats.mentions import Mentions, node_map, to_map
from cpsolve.formats.request import Request
from cpsolve.formats.table.layout import is_heading

_POLYGON_TYPES = ("FeatureCollection", "Feature", "GeometryCollection", "Polygon", "MultiPolygon")
# Fewer than a table's headings, since a key here may also be a region's label.
_OPPOSITES = (("source", "target"), ("from", "to"), ("src", "dst"))
_FORMS = 'expected {"A": ["B", ...]}, [["A", "B"], ...], nodes with links, GeoJSON or TopoJSON'


def read(request: Request) -> MapColouring:
    document = parse(request)
    kind = document.get("type") if isinstance(document, dict) else None
    if kind == "Topology" or kind in _POLYGON_TYPES:
        require_geo(request.name)
        from cpsolve.formats.geo import geojson, topojson

        read_polygons = topojson.read if kind == "Topology" else geojson.read
        return read_polygons(document, request)
    if isinstance(document, list):
        return _pair_list(document, request)
    if not isinstance(document, Members):
        raise request.error(_FORMS)
    if _is_node_link(document):
        return _node_link(document, request)
    for one, other in _OPPOSITES:  # columns, as a data frame writes them
        regions, others = document.get(one), document.get(other)
        if (
            isinstance(regions, list)
            and isinstance(others, list)
            and len(regions) == len(others)
            and one not in others
        ):
            return _pair_list(list(map(list, zip(regions, others, strict=True))), request)
    return to_map(Mentions.of(_adjacency(document.pairs, request)), request)


def _label(value: Any, request: Request) -> str:
    if isinstance(value, dict) and "id" in value:
        value = value["id"]
    if isinstance(value, list) and not any(isinstance(part, list | dict) for part in value):
        value = json.dumps(value)  # networkx writes a tuple that way
    if isinstance(value, dict | list) or not (label := as_label(value)):
        raise request.error(f"{str(value)[:60]!r} is not a region's label; {_FORMS}")
    return label


def _ends(link: Any, request: Request) -> tuple[Any, Any]:
    if isinstance(link, dict):
        for one, other in _OPPOSITES:
            if one in link and other in link:
                return link[one], link[other]
    elif isinstance(link, list) and (
        len(link) == 2 or (len(link) == 3 and isinstance(link[2], dict | float))
    ):
        return link[0], link[1]
    raise request.error(f"{str(link)[:60]!r} is not a pair of regions; {_FORMS}")


def _pair(link: Any, request: Request) -> tuple[str, str]:
    region, other = _ends(link, request)
    return _label(region, request), "" if other in (None, "") else _label(other, request)


def _pair_list(links: list[Any], request: Request, declared: int | None = None) -> MapColouring:
    pairs = [_pair(link, request) for link in links]
    if len(pairs) > 1 and all(map(is_heading, pairs[0])) and not any(map(is_heading, pairs[1])):
        request.notes.append(f"skipped {list(pairs.pop(0))} as a header")
    return to_map(Mentions.of(pairs), request, declared=declared)


def _adjacency(members: list[tuple[str, Any]], request: Request) -> Iterator[tuple[str, str]]:
    yield from ((_label(region, request), "") for region, _ in members)
    for region, listed in members:
        if not isinstance(listed, list | dict | None):  # an object is keyed by the neighbours
            raise request.error(f"{region!r} should have a list of neighbours; {_FORMS}")
        label = _label(region, request)
        for other in listed or ():
            # Records, or a whole map under one key, must not pass for one region's neighbours.
            wrapped = isinstance(listed, dict) and isinstance(listed[other], list)
            if wrapped or isinstance(other, list | dict):
                raise request.error(f"{region!r} holds more than labels of neighbours; {_FORMS}")
            yield label, _label(other, request)


def _is_node_link(document: dict[str, Any]) -> bool:
    parts = [document.get(key) for key in ("links", "edges", "adjacency")]
    return any(
        isinstance(part, list)
        and (isinstance(part[0], dict | list) if part else "nodes" in document)
        for part in parts
    )


def _node_link(document: dict[str, Any], request: Request) -> MapColouring:
    nodes = document.get("nodes", [])
    if not isinstance(nodes, list):
        raise request.error(f"'nodes' should be a list; {_FORMS}")
    keys = [
        k
        for k in ("id", "key", "name", "label")
        if all(isinstance(n, dict) and k in n for n in nodes)
    ]
    labels = [_label(node[keys[0]] if keys else node, request) for node in nodes]
    if isinstance(lists := document.get("adjacency"), list):
        if len(lists) != len(labels) or not all(isinstance(listed, list) for listed in lists):
            raise request.error("'adjacency' should hold one list for each of the nodes")
        pairs = [
            (a, _label(b, request)) for a, listed in zip(labels, lists, strict=True) for b in listed
        ]
        return node_map(labels, pairs, request)

    links = next(part for key in ("links", "edges") if isinstance(part := document.get(key), list))
    if type(count := document.get("n")) is int and not nodes and count >= 0:
        return _pair_list(links, request, count)
    ends = [end for link in links for end in _ends(link, request)]
    named = [_label(end, request) for end in ends]
    positions = all(type(end) is int and 0 <= end < len(labels) for end in ends)
    if positions and not set(labels).issuperset(named):
        request.warnings.append(
            "the links' numbers are no nodes' ids, and were read as positions from 0"
        )
        named = [labels[end] for end in ends]
    return node_map(labels, zip(named[::2], named[1::2], strict=True), request)
