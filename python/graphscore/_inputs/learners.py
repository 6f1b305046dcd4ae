"""Fitted learners. Each is read by its class, whose layout was checked in its source."""

from typing import Any

import numpy as np

from . import frames
from .edge_list import EdgeList
from .edges import MARKS
from .matrices import Square, unlabelled
from .request import Request

_COLUMN_TO_ROW = {
    *("DirectLiNGAM", "ICALiNGAM", "HighDimDirectLiNGAM", "GroupDirectLiNGAM", "GroupLiNGAM"),
    *("mLiNGAM", "ABICLiNGAM", "RESIT", "RCD", "BottomUpParceLiNGAM", "CAMUV", "MultiGroupCAMUV"),
}
_ROW_TO_COLUMN = {"LiM", "LiNA", "MDLiNA"}
_ONE_OF = 'Graph.from_adjacency(model.adjacency_matrices_{}, direction="column_to_row")'
# What each holds, and how to score some of it.
_SEVERAL = {
    "VARLiNGAM": ("a graph for each lag", _ONE_OF.format("[0]") + " is that of lag 0"),
    "VARMALiNGAM": ("a graph for each lag", _ONE_OF.format("[0][0]") + " is that of lag 0"),
    **dict.fromkeys(
        ("MultiGroupDirectLiNGAM", "MultiGroupRCD", "MultiGroupRESIT"),
        ("a graph for each group", _ONE_OF.format("[0]") + " is the first"),
    ),
    "LongitudinalLiNGAM": (
        "a graph for each time and lag",
        _ONE_OF.format("[1][0]") + " is that of time 1 and lag 0",
    ),
    "BootstrapResult": (
        "a graph for each sample",
        "np.transpose(model.adjacency_matrices_, (0, 2, 1)) suits compare_graphs_many, and "
        "model.get_probabilities().T suits compare_ranking",
    ),
}
_CASTLE = {
    *("PC", "GES", "DirectLiNGAM", "ICALiNGAM", "ANMNonlinear", "PNL", "TTPM", "RL", "CORL"),
    *(
        "Notears",
        "NotearsLowRank",
        "NotearsNonlinear",
        "GOLEM",
        "GAE",
        "MCSL",
        "DAG_GNN",
        "GraNDAG",
    ),
}
PGMPY = {"PC", "GES", "HillClimbSearch", "ExpertInLoop"}


def package_of(kind: type) -> str:
    path = str(kind.__module__).split(".")
    # causal-learn ships its own lingam.
    return "lingam" if path[0] == "causallearn" and "lingam" in path else path[0]


def class_in(package: str, source: Any) -> str:
    """The name of its class or, for a user's subclass, of the nearest one from the package."""
    return next(kind.__name__ for kind in type(source).__mro__ if package_of(kind) == package)


def unknown(source: Any, argument: str) -> TypeError:
    return TypeError(
        f"{argument} is a {type(source).__name__}, whose layout is not known; pass its matrix, as "
        "in Graph.from_adjacency(matrix, direction=...)"
    )


def fitted(learner: Any, attribute: str, argument: str) -> Any:
    result = getattr(learner, attribute, None)
    if result is None:
        raise ValueError(
            f"{argument} is a {type(learner).__name__} with no {attribute}; has it been fitted?"
        )
    return result


def lingam(model: Any, argument: str, weighted: bool) -> Square | EdgeList:
    name = class_in("lingam", model)
    if name in _SEVERAL:
        raise ValueError("{} is a {}, which holds {}; {}".format(argument, name, *_SEVERAL[name]))
    if name not in _COLUMN_TO_ROW | _ROW_TO_COLUMN:
        raise unknown(model, argument)
    weights = np.asarray(fitted(model, "adjacency_matrix_", argument))
    matrix = unlabelled(weights.T if name in _COLUMN_TO_ROW else weights, argument)
    cells = matrix.dense()
    # NaN in both cells is a hidden confounder. One alone is left for the core to refuse.
    is_confounded = np.isnan(cells)
    if not is_confounded.any() or (is_confounded != is_confounded.T).any():
        return matrix._replace(coding="weights")
    tails, heads = np.nonzero((cells != 0) & ~np.tril(is_confounded))
    is_hidden = is_confounded[tails, heads]
    marks = np.where(is_hidden, MARKS["<->"], MARKS["-->"])
    sizes = np.where(is_hidden, np.inf, cells[tails, heads])
    return EdgeList(matrix.nodes, tails, heads, marks, sizes)


def castle(source: Any, argument: str, weighted: bool) -> Square | EdgeList:
    if class_in("castle", source) not in _CASTLE:
        raise unknown(source, argument)
    matrix = fitted(source, "causal_matrix", argument)
    for attribute in ("weight_causal_matrix", "causal_matrix_weight") if weighted else ():
        matrix = getattr(source, attribute, matrix)
    if frames.is_frame(matrix):
        return frames.read(matrix, argument, Request())
    return unlabelled(np.asarray(matrix), argument)
