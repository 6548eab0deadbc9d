"""The Graph Modelling Language, through networkx."""

import re

from cpsolve.colouring.problem import MapColouring
from cpsolve.core.budget import Stopped
from cpsolve.core.threads import run_interruptibly
from cpsolve.core.words import as_label
from cpsolve.formats.mentions import node_map
from cpsolve.formats.request import Request

OPENING = re.compile(r"(?m)^\s*graph\s*\[")


def read(request: Request) -> MapColouring:
    import networkx

    # networkx wants ASCII, and refuses a repeated edge unless it is told to expect them.
    text = request.data.decode().encode("ascii", "xmlcharrefreplace").decode()
    text = re.sub(r"\bmultigraph\s+[01]\b", "", text)
    text = OPENING.sub(lambda opening: f"{opening[0]} multigraph 1 ", text, count=1)
    try:
        graph = run_interruptibly(lambda: networkx.parse_gml(text, label=None), request.budget)
    except (Stopped, MemoryError):
        raise
    except Exception as error:  # its parser lets all kinds through
        place = re.search(r"at \((\d+), \d+\)", str(error))
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)[:200]
        raise request.error(f"this is not valid GML: {cause}", place and int(place[1])) from None
    label = {node: as_label(name) for node, name in graph.nodes(data="label")}
    if "" in label.values() or len(set(label.values())) < len(label):
        label = {node: as_label(node) for node in graph}
    return node_map(list(label.values()), ((label[a], label[b]) for a, b in graph.edges()), request)
