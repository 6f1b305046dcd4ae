"""The replaced tools, as oracles and as baselines."""

import importlib.util
import sys
import types
import warnings
from functools import cache
from pathlib import Path
from unittest import mock


@cache
def load(name):
    """Imports a module that warns on import."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return importlib.import_module(name)


@cache
def cdt():
    """`cdt.metrics` alone: the package's own import needs torch."""
    path = Path(importlib.util.find_spec("cdt").origin).with_name("metrics.py")
    stand_ins = {name: types.ModuleType(name) for name in ("cdt", "cdt.utils", "cdt.utils.R")}
    vars(stand_ins["cdt.utils.R"]).update(launch_R_script=None, RPackages=None)
    spec = importlib.util.spec_from_file_location("cdt.metrics", path)
    module = importlib.util.module_from_spec(spec)
    # Modules first imported under the patch would be dropped with it.
    load("networkx"), load("sklearn.metrics")
    with mock.patch.dict(sys.modules, stand_ins), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        spec.loader.exec_module(module)
    return module


def causal_learn_graph(graph):
    """A causal-learn GeneralGraph with the nodes and edges of a graphscore Graph."""
    node = load("causallearn.graph.GraphNode").GraphNode
    result = load("causallearn.graph.GeneralGraph").GeneralGraph(
        [node(str(name)) for name in graph.nodes]
    )
    result.graph = graph.to_adjacency(coding="causal_learn").astype(int)
    return result
