"""Fitted learners. Each is read by its class, whose layout was checked in its source."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import frames
from .edge_list import EdgeList, numbering
from .edges import BARE, MARKS
from .labels import distinct_labels
from .matrices import LAGGED, Square, unlabelled
from .nodes import Nodes
from .request import Request


class _Layout(NamedTuple):
    """Of a lingam model's matrix."""

    is_column_to_row: bool = True
    has_weights: bool = True
    # Whether NaN in both cells of a pair stands for a hidden common cause.
    has_confounders: bool = False
    has_groups: bool = False


_LINGAM = {
    "DirectLiNGAM": _Layout(),
    "ICALiNGAM": _Layout(),
    "HighDimDirectLiNGAM": _Layout(),
    "GroupDirectLiNGAM": _Layout(),
    "mLiNGAM": _Layout(),
    "RESIT": _Layout(has_weights=False),
    "RCD": _Layout(has_confounders=True),
    "BottomUpParceLiNGAM": _Layout(has_confounders=True),
    "GroupLiNGAM": _Layout(has_confounders=True),
    "ABICLiNGAM": _Layout(has_confounders=True),
    "CAMUV": _Layout(has_weights=False, has_confounders=True),
    "MultiGroupCAMUV": _Layout(has_weights=False, has_confounders=True),
    "MultiGroupDirectLiNGAM": _Layout(has_groups=True),
    "MultiGroupRCD": _Layout(has_confounders=True, has_groups=True),
    "MultiGroupRESIT": _Layout(has_weights=False, has_groups=True),
    "LiM": _Layout(is_column_to_row=False),
    "LiNA": _Layout(is_column_to_row=False),
    "MDLiNA": _Layout(is_column_to_row=False),
}

# The attribute that holds each learner's weights, if it keeps any.
_CASTLE: dict[str, str | None] = {
    **dict.fromkeys(("PC", "GES", "ANMNonlinear", "PNL", "TTPM")),
    **dict.fromkeys(("RL", "CORL", "DAG_GNN", "GraNDAG")),
    **dict.fromkeys(("DirectLiNGAM", "ICALiNGAM", "GOLEM", "GAE"), "weight_causal_matrix"),
    **dict.fromkeys(("Notears", "NotearsLowRank", "NotearsNonlinear"), "weight_causal_matrix"),
    "MCSL": "causal_matrix_weight",
}
_CAUSAL_LEARN = ("CausalGraph", "GeneralGraph", "Dag")
_BOOTSTRAPS = ("BootstrapResult", "ABICBootstrapResult")
_PGMPY = ("PC", "GES", "HillClimbSearch", "ExpertInLoop")


def _one_of(index: str) -> str:
    matrix = f"model.adjacency_matrices_{index}"
    return f"Graph.from_adjacency({matrix}, direction='column_to_row', mutual='two_cycle')"


_LAGS, _TIMES = (
    "a graph for each lag, as compare_lagged takes; for lag k",
    "a graph for each time t and lag k; for one",
)
_GROUPS = "groups whose graphs or weights differ; for group k"
_SAMPLES = "a graph for each sample; for each arc's share of them"
_COLUMNS_OF_LAG = "[t][:, k * d : (k + 1) * d]"

# The classes that hold no single graph: what each holds, and what to pass instead.
_REFUSED = {
    "VARLiNGAM": (_LAGS, _one_of("[k]")),
    "VARMALiNGAM": (_LAGS, _one_of("[0][k]")),
    "LongitudinalLiNGAM": (_TIMES, _one_of("[t][k]")),
    "LongitudinalRESIT": (f"{_TIMES}, with d variables", _one_of(_COLUMNS_OF_LAG)),
    "MultiGroupDirectLiNGAM": (_GROUPS, _one_of("[k]")),
    "MultiGroupRESIT": (_GROUPS, _one_of("[k]")),
    "MultiGroupRCD": (
        f"{_GROUPS}, without its confounded pairs",
        "np.nan_to_num(model.adjacency_matrices_[k]).T",
    ),
    **dict.fromkeys(
        _BOOTSTRAPS,
        (
            "a graph for each sample, as compare_posterior takes; for each arc's share of them",
            "model.get_probabilities().T",
        ),
    ),
    **dict.fromkeys(
        ("VARBootstrapResult", "VARMABootstrapResult", "TimeseriesBootstrapResult"),
        (f"{_SAMPLES} at lag k", "model.get_probabilities()[k].T"),
    ),
    "LongitudinalBootstrapResult": (
        f"{_SAMPLES} at time t and lag k",
        "model.get_probabilities()[t][k].T",
    ),
    "LongitudinalRESITBootstrapResult": (
        f"{_SAMPLES} at time t and lag k, with d variables",
        f"model.get_probabilities(){_COLUMNS_OF_LAG}.T",
    ),
    **dict.fromkeys(
        ("DagmaLinear", "DagmaNonlinear"),
        ("an optimiser; for its graph", "the matrix that its fit() returns"),
    ),
    "SEMAlg": ("a model's parameters; for its graph", "model.to_SEMGraph()"),
    **dict.fromkeys(
        (
            *("TimeSeriesGraph", "TimeSeriesDiGraph", "TimeSeriesMixedEdgeGraph"),
            *("StationaryTimeSeriesGraph", "StationaryTimeSeriesDiGraph"),
            *("StationaryTimeSeriesCPDAG", "StationaryTimeSeriesPAG"),
            "StationaryTimeSeriesMixedEdgeGraph",
        ),
        ("edges at several lags; for some of them", "a list of (a, mark, b)"),
    ),
}


def package_of(kind: type) -> str:
    path = str(kind.__module__).split(".")
    # causal-learn ships its own lingam.
    return "lingam" if path[0] == "causallearn" and "lingam" in path else path[0]


@lru_cache(maxsize=256)
def _nearest_name(kind: type, package: str) -> str:
    """The class's name or, for a user's subclass, that of its nearest base from the package."""
    return next((base.__name__ for base in kind.__mro__ if package_of(base) == package), "")


def class_in(package: str, source: Any) -> str:
    kind: type = type(source)
    return _nearest_name(kind, package)


def known_class(package: str, source: Any, known: Collection[str], argument: str) -> str:
    name = class_in(package, source)
    if name not in known:
        refuse(source, argument, name)
    return name


def refuse(source: Any, argument: str, name: str = "") -> NoReturn:
    """`name` is that of its class in a known package."""
    subject = f"{argument} is a {type(source).__name__}"
    if name in _REFUSED:
        raise ValueError("{}, which holds {}, pass {}".format(subject, *_REFUSED[name]))
    raise TypeError(
        f"{subject}, whose layout is not known; pass its edges, or its matrix as in "
        "Graph.from_adjacency(matrix, direction=...)"
    )


def fitted(learner: Any, attribute: str, argument: str) -> Any:
    result = getattr(learner, attribute, None)
    if result is None:
        raise ValueError(
            f"{argument} is a {type(learner).__name__} with no {attribute}; has it been fitted?"
        )
    return result


def _from_cells(matrix: Square, layout: _Layout, weighted: bool) -> Square | EdgeList:
    """`matrix` is row to column. Its edges are listed if a matrix would misstate them."""
    cells, matrix = matrix.dense(), matrix._replace(coding="weights")
    # Ones that only stand for edges must not pass for weights.
    lacks_weights = weighted and not layout.has_weights
    if not (lacks_weights or (layout.has_confounders and np.isnan(cells).any())):
        return matrix
    is_confounded = np.isnan(cells) & np.isnan(cells.T) & layout.has_confounders
    np.fill_diagonal(is_confounded, False)
    if not (np.isfinite(cells) | is_confounded).all():
        # The core refuses it, and names a cell.
        return matrix._replace(cells=np.where(is_confounded, 0, cells))
    tails, heads = np.nonzero(cells)
    is_hidden = is_confounded[tails, heads]
    marks = np.where(is_hidden, MARKS["<->"], BARE) if is_hidden.any() else BARE
    # A confounder has no size, so no threshold removes it.
    weights = np.where(is_hidden, np.inf, cells[tails, heads]) if layout.has_weights else None
    return EdgeList(matrix.nodes, tails, heads, marks, weights)


def lingam(model: Any, argument: str, weighted: bool) -> Square | EdgeList:
    name = known_class("lingam", model, _LINGAM, argument)
    layout = _LINGAM[name]
    if layout.has_groups:
        groups = np.asarray(fitted(model, "adjacency_matrices_", argument))
        if not _are_alike(groups if weighted else np.sign(abs(groups))):
            refuse(model, argument, name)
        cells = groups[0]
    else:
        cells = np.asarray(fitted(model, "adjacency_matrix_", argument))
    matrix = unlabelled(cells.T if layout.is_column_to_row else cells, argument)
    return _from_cells(matrix, layout, weighted)


def samples_of(source: Any, argument: str) -> Any:
    """The graphs of one of lingam's bootstraps. Anything else stays as it is."""
    if class_in("lingam", source) not in _BOOTSTRAPS:
        return source
    stack = np.asarray(source.adjacency_matrices_).transpose(0, 2, 1)
    layout = _Layout(has_confounders=True)
    # Weights that are all small integers would be taken for endpoint codes.
    if not np.isnan(stack).any() and (stack != stack.round()).any(axis=(1, 2)).all():
        return stack
    return [_Sample(_from_cells(unlabelled(cells, argument), layout, False)) for cells in stack]


class _Sample:
    def __init__(self, content: Square | EdgeList) -> None:
        self.content = content

    def __graphscore__(self) -> Square | EdgeList:
        return self.content


def _are_alike(groups: NDArray[Any]) -> bool:
    return all(np.array_equal(group, groups[0], equal_nan=True) for group in groups)


def castle(learner: Any, argument: str, weighted: bool) -> Square | EdgeList:
    weights = _CASTLE[known_class("castle", learner, _CASTLE, argument)]
    tensor = fitted(learner, weights if weighted and weights else "causal_matrix", argument)
    matrix = frames.read(tensor, argument, Request())
    assert isinstance(matrix, Square)
    return _from_cells(matrix, _Layout(has_weights=bool(weights)), weighted)


def causal_learn(result: Any, argument: str, weighted: bool) -> Square:
    name = known_class("causallearn", result, _CAUSAL_LEARN, argument)
    graph = result.G if name == "CausalGraph" else result
    matrix = unlabelled(graph.graph, argument)
    labels = distinct_labels([node.get_name() for node in graph.get_nodes()], argument)
    return Square(matrix.cells, Nodes(labels), matrix.dtype, "causal_learn")


def causal_learn_edges(edges: Any, argument: str, weighted: bool) -> EdgeList:
    """What `get_graph_edges` returns."""
    shapes = {"TAIL": "--", "ARROW": "<>", "CIRCLE": "oo"}
    names, marks = [], []
    for edge in edges:
        ends = shapes.get(edge.get_endpoint1().name), shapes.get(edge.get_endpoint2().name)
        if not (ends[0] and ends[1]):
            raise ValueError(f"{argument} has the edge {edge}, whose marks are not supported")
        names += [edge.get_node1().get_name(), edge.get_node2().get_name()]
        marks.append(MARKS[f"{ends[0][0]}-{ends[1][1]}"])
    labels, indices = numbering(names)
    return EdgeList(Nodes(labels, partial=True), indices[::2], indices[1::2], np.array(marks))


def causal_learn_record(record: Any, argument: str, weighted: bool) -> Square:
    """What ges, dges and calm return. Only calm has weights."""
    graph = causal_learn(record["G"], argument, weighted)
    if not (weighted and "B_weighted" in record):
        return graph
    return unlabelled(record["B_weighted"], argument)._replace(nodes=graph.nodes, coding="weights")


def searched_matrix(result: Any, argument: str, weighted: bool) -> Square | EdgeList:
    """What gies and causal-learn's exact search return: a 0/1 matrix, and notes on the search."""
    matrix = unlabelled(result[0], argument)
    if not np.isin(result[0], (0, 1)).all():
        raise TypeError(f"{argument} is a tuple that no known learner returns; pass its matrix")
    return _from_cells(matrix, _Layout(has_weights=False), weighted)


def parents_and_pairs(result: Any, argument: str, weighted: bool) -> Square | EdgeList:
    """What causal-learn's CAMUV returns: each node's parents, and the confounded pairs."""
    parents, pairs = result
    cells = np.zeros((len(parents), len(parents)))
    for child, own in enumerate(parents):
        cells[[*own], child] = 1
    for a, b in pairs:
        cells[a, b] = cells[b, a] = np.nan
    return _from_cells(unlabelled(cells, argument), _LINGAM["CAMUV"], weighted)


def are_parents_and_pairs(parents: Any, pairs: Any) -> bool:
    if not (type(parents) is list is type(pairs) and parents and type(parents[0]) is set):
        return False
    nodes = set(range(len(parents)))
    are_nodes = all(type(own) is set and own <= nodes for own in parents + pairs)
    return are_nodes and all(len(pair) == 2 for pair in pairs)


def pgmpy_graph(learner: Any, argument: str) -> Any:
    # The older estimators have the same names as the learners, but keep no result.
    if hasattr(learner, "estimate"):
        raise TypeError(f"{argument} holds no graph; pass what its estimate() returns")
    known_class("pgmpy", learner, _PGMPY, argument)
    return fitted(learner, "causal_graph_", argument)


def dagma(learner: Any, argument: str, weighted: bool) -> NoReturn:
    refuse(learner, argument, class_in("dagma", learner))


def lagged(result: Any, argument: str, weighted: bool) -> NoReturn:
    raise TypeError(f"{argument} holds links at several lags; {LAGGED}")


def unknown(learner: Any, argument: str, weighted: bool) -> NoReturn:
    refuse(learner, argument)
