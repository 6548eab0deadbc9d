"""GraphML. Only nodes and edges are looked at, so no attribute can get in the way."""

from dataclasses import dataclass, field
from xml.parsers import expat

from cpsolve.colouring.problem import MapColouring
from cpsolve.formats.mentions import node_map
from cpsolve.formats.request import Request

MAX_DEPTH = 100


@dataclass
class _Graph:
    name: str
    nodes: list[str] = field(default_factory=list)
    edges: list[tuple[str, str]] = field(default_factory=list)


def read(request: Request) -> MapColouring:
    graphs: list[_Graph] = []
    path: list[str] = []
    parser = expat.ParserCreate("utf-8")  # whatever it declares, it has been recoded

    def refuse(cause: str) -> Exception:
        return request.error(cause, parser.CurrentLineNumber)

    def start(name: str, attributes: dict[str, str]) -> None:
        request.budget.check()
        tag, parent = name.rpartition(":")[2], path[-1] if path else ""
        path.append(tag)
        if len(path) > MAX_DEPTH:
            raise refuse(f"it is nested deeper than the limit of {MAX_DEPTH}")
        if (parent, tag) == ("graphml", "graph"):
            graphs.append(_Graph(attributes.get("id", str(len(graphs) + 1))))
        elif parent == "graph" and graphs and tag in ("node", "edge", "hyperedge"):
            keys = ("id",) if tag == "node" else ("source", "target")
            labels = [attributes.get(key, "").strip() for key in keys]
            if not all(labels):
                raise refuse(f"this {tag} needs {' and '.join(keys)}")
            if tag == "node":
                graphs[-1].nodes += labels
            else:
                graphs[-1].edges.append((labels[0], labels[1]))

    def entity(*_: object) -> None:
        raise refuse("XML entities are not read, since they can swell without bound; remove them")

    parser.StartElementHandler, parser.EntityDeclHandler = start, entity
    parser.EndElementHandler = lambda _: path.pop()
    try:
        parser.Parse(request.data.lstrip(), True)
    except expat.ExpatError as error:
        raise request.error(
            f"this is not valid XML: {expat.ErrorString(error.code)}", error.lineno
        ) from None
    if not graphs:
        raise request.error("this XML holds no GraphML graph; export the map as GraphML or GeoJSON")
    graph = graphs[request.choose("graph", [graph.name for graph in graphs])]
    return node_map(graph.nodes, graph.edges, request)
