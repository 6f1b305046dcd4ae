"""The `graphscore` command: its arguments, and the calls to the public API that they make."""

import argparse
import os
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, get_args

from .. import _core
from .._errors import REFUSALS, amended
from .._experiments.batches import compare_graphs_many, compare_precision_many
from .._experiments.table import Table
from .._inputs.files import FORMATS, read_graph, read_lagged, read_matrix
from .._inputs.graph import Graph
from .._inputs.holders import Precision
from .._measures.lagged import compare_lagged
from .._measures.ranking import compare_ranking
from .._measures.results import family
from .._typing import CandidateName, LaggedLevel
from . import report

_ABOUT = "Score an estimated graph or precision matrix against the true one."
_EXAMPLES = """\
examples:
  graphscore graphs truth.csv pc.csv ges.txt --level cpdag
  graphscore graphs truth.csv hc.csv --distance sid --plot diff.png
  graphscore graphs truth.csv fci.txt --latent u,v
  graphscore graphs truth.txt lingam.csv --estimate-direction column_to_row
  graphscore precision truth.npy glasso.csv --format json
  graphscore ranking gold.tsv scores.tsv --format csv
  graphscore lagged truth.csv pcmci.csv --level cpdag --plot diff.png
"""
_FILE_OPTIONS: dict[str, dict[str, Any]] = {
    "format": {"choices": FORMATS, "metavar": "NAME", "help": f"one of {', '.join(FORMATS)}"},
    "header": {"action": argparse.BooleanOptionalAction, "help": "whether there is a header"},
    "columns": {
        "type": lambda names: [
            int(name) if name.isdecimal() else name for name in names.split(",")
        ],
        "metavar": "FROM,TO[,WEIGHT]",
        "help": "of a table of edges, by name or counting from 0",
    },
    "direction": {"choices": _core.OPTIONS["direction"]},
    "separator": {"metavar": "CHARACTER"},
    "encoding": {"metavar": "NAME", "help": "if it is not UTF-8"},
}
_GRAPH_OPTIONS: dict[str, dict[str, Any]] = {
    **_FILE_OPTIONS,
    "coding": {"metavar": "NAME", "help": ", ".join(_core.OPTIONS["coding"])},
    "threshold": {"type": float, "metavar": "T", "help": "weights up to this are no edge"},
    "mutual": {"choices": _core.OPTIONS["mutual"], "help": "what two opposite arcs are"},
}
_LAGGED_OPTIONS: dict[str, dict[str, Any]] = {
    **{
        option: _GRAPH_OPTIONS[option]
        for option in ("header", "separator", "encoding", "threshold")
    },
    "columns": _FILE_OPTIONS["columns"] | {"metavar": "CAUSE,EFFECT,LAG[,WEIGHT]"},
    "axes": {
        "type": lambda names: names.split(","),
        "help": "of a .npy file: cause, effect and lag",
    },
    "first-lag": {"type": int, "metavar": "LAG", "help": "of a .npy file"},
}
_FAILURES = (*REFUSALS, OSError, ImportError)
_CANDIDATES = get_args(CandidateName)
_CANDIDATES_HELP = f"{', '.join(_CANDIDATES)}, or a file whose edges are the pairs to rank"
_NODES_HELP = "names for the rows of unlabelled files, separated by commas"


def _names(text: str) -> list[str]:
    return text.split(",") if text else []


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def _parser() -> argparse.ArgumentParser:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = _Parser(
        prog="graphscore", description=_ABOUT, epilog=_EXAMPLES, formatter_class=formatter
    )
    parser.add_argument("--version", action="version", version=f"graphscore {_core.VERSION}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, about: str, run: Callable[..., Any], *readings: dict[str, dict[str, Any]]
    ) -> Any:
        examples = [line for line in _EXAMPLES.splitlines() if f"graphscore {name} " in line]
        sub = commands.add_parser(
            name,
            help=about,
            description=about,
            epilog="\n".join(["examples:", *examples]),
            formatter_class=formatter,
        )
        sub.set_defaults(run=run)
        sub.add_argument("truth", metavar="TRUTH")
        sub.add_argument(
            "estimates", metavar="SCORES" if name == "ranking" else "ESTIMATE", nargs="+"
        )
        sub.add_argument(
            "--format", choices=("table", "json", "csv"), default="table", help="of the output"
        )
        for side, options in zip(("truth", "estimate", "candidates"), readings, strict=False):
            group = sub.add_argument_group(f"reading the {side}")
            for option, settings in options.items():
                group.add_argument(f"--{side}-{option}", **settings)
        return sub

    graphs = command(
        "graphs", "SHD and confusion counts of graphs", _graphs, _GRAPH_OPTIONS, _GRAPH_OPTIONS
    )
    graphs.add_argument("--level", choices=_core.OPTIONS["level"], help='by default "graph"')
    for role in "latent", "selection":
        about = f"the truth's {role} nodes, separated by commas; the level is then pag"
        graphs.add_argument(f"--{role}", type=_names, action="extend", metavar="NODES", help=about)
    graphs.add_argument("--threshold", dest="estimate_threshold", **_GRAPH_OPTIONS["threshold"])
    graphs.add_argument(
        "--distance", choices=family("causal"), action="append", default=[], help="may be repeated"
    )
    graphs.add_argument(
        "--plot", metavar="FILE", help="draw the differences, a panel for each estimate"
    )
    precision = command(
        "precision",
        "losses and edges of precision matrices",
        _precision,
        _FILE_OPTIONS,
        _FILE_OPTIONS,
    )
    for flag, side in ("--threshold", "estimate"), ("--truth-threshold", "truth"):
        about = f"cells of the {side} up to this are no edge"
        precision.add_argument(flag, dest=f"{side}_cut", type=float, metavar="T", help=about)
    precision.add_argument(
        "--measure",
        choices=family("precision"),
        action="append",
        help="may be repeated; all by default",
    )
    ranking = command(
        "ranking",
        "AUROC and average precision of edge scores",
        _ranking,
        _GRAPH_OPTIONS,
        _FILE_OPTIONS,
        _FILE_OPTIONS,
    )
    ranking.add_argument(
        "--directed", action=argparse.BooleanOptionalAction, help="rank ordered pairs"
    )
    ranking.add_argument("--candidates", metavar="NAME", help=_CANDIDATES_HELP)
    ranking.add_argument(
        "--signed", action=argparse.BooleanOptionalAction, help="rank by value, not by magnitude"
    )
    ranking.add_argument(
        "--lower-is-edge", action=argparse.BooleanOptionalAction, help="for p-values"
    )
    lagged = command("lagged", "links of time series", _lagged, _LAGGED_OPTIONS, _LAGGED_OPTIONS)
    lagged.add_argument("--level", choices=get_args(LaggedLevel), default="graph")
    lagged.add_argument("--max-lag", type=int, metavar="LAG", help="the last lag with candidates")
    lagged.add_argument("--threshold", dest="estimate_threshold", **_GRAPH_OPTIONS["threshold"])
    lagged.add_argument("--plot", metavar="FILE", help="draw one estimate's differences")
    for sub in graphs, precision, ranking, lagged:
        sub.add_argument("--nodes", type=_names, help=_NODES_HELP)
    return parser


def _read(reader: Callable[..., Any], path: str, arguments: argparse.Namespace, side: str) -> Any:
    names = (option.replace("-", "_") for option in _GRAPH_OPTIONS | _LAGGED_OPTIONS)
    given = {option: getattr(arguments, f"{side}_{option}", None) for option in names}
    options = {option: value for option, value in given.items() if value is not None}
    try:
        return reader(path, nodes=arguments.nodes, **options)
    except REFUSALS as error:
        raise amended(error, argument=f"{side} file") from None


def _each(
    arguments: argparse.Namespace, reader: Callable[..., Any], score: Callable[[str, Any], Table]
) -> list[Table]:
    """Reads and scores each estimate. One that fails is reported, and the rest go on."""
    tables = []
    for path in arguments.estimates:
        try:
            estimate = _read(reader, path, arguments, "estimate")
            try:
                tables.append(score(path, estimate))
            except REFUSALS as error:
                raise amended(error, path=path) from None
        except _FAILURES as error:
            report.complain(error)
    return tables


def _true_graph(arguments: argparse.Namespace) -> Graph:
    """Settles the level, and leaves in `nodes` those that the estimates have."""
    roles, nodes = (arguments.latent, arguments.selection), arguments.nodes
    hidden = {name for names in roles for name in names or ()}
    arguments.level = arguments.level or ("graph" if roles == (None, None) else "pag")
    arguments.nodes = nodes if hidden <= {*(nodes or ())} else None
    truth: Graph = _read(read_graph, arguments.truth, arguments, "truth")
    if roles != (None, None) or (arguments.level == "pag" and truth.latent + truth.selection):
        own, declared = {str(node): node for node in truth.nodes}, (truth.latent, truth.selection)
        hidden = {*own}
        latent, selection = (
            [*known, *(own.get(name, name) for name in names or ())]
            for known, names in zip(declared, roles, strict=True)
        )
        truth = truth.to_pag(latent, selection)
        hidden -= {*map(str, truth.nodes)}
        if nodes:
            nodes = [name for name in nodes if name not in hidden]
            truth = Graph(truth.relabel(str), nodes)
    arguments.nodes = nodes
    return truth


def _graphs(arguments: argparse.Namespace) -> list[Table]:
    truth, panels = _true_graph(arguments), []

    def score(path: str, graph: Any) -> Table:
        table = compare_graphs_many(
            truth, {path: graph}, level=arguments.level, distances=arguments.distance
        )
        panels.append((path, graph))
        return table

    tables = _each(arguments, read_graph, score)
    if arguments.plot and panels:
        from .panels import save_panels

        save_panels(arguments.plot, truth, panels, level=arguments.level)
    return tables


def _precision(arguments: argparse.Namespace) -> list[Table]:
    truth = Precision(_read(read_matrix, arguments.truth, arguments, "truth"))
    options = {
        "threshold": arguments.estimate_cut,
        "truth_threshold": arguments.truth_cut,
        "measures": arguments.measure,
    }
    return _each(
        arguments,
        read_matrix,
        lambda path, matrix: compare_precision_many(truth, {path: matrix}, **options),
    )


def _ranking(arguments: argparse.Namespace) -> list[Table]:
    truth, candidates = _read(read_graph, arguments.truth, arguments, "truth"), arguments.candidates
    if candidates not in (None, *_CANDIDATES):
        if not os.path.exists(candidates):
            raise ValueError(f"--candidates is {candidates!r}; it must be {_CANDIDATES_HELP}")
        candidates = _read(read_graph, candidates, arguments, "candidates")
    options = {
        "candidates": candidates,
        "signed": arguments.signed,
        "directed": arguments.directed,
        "higher_is_edge": None if arguments.lower_is_edge is None else not arguments.lower_is_edge,
    }
    return _each(
        arguments,
        read_matrix,
        lambda path, scores: Table.from_results({path: compare_ranking(truth, scores, **options)}),
    )


def _lagged(arguments: argparse.Namespace) -> list[Table]:
    if arguments.plot and len(arguments.estimates) > 1:
        raise ValueError("--plot draws one estimate, with a panel for each lag")
    truth = _read(read_lagged, arguments.truth, arguments, "truth")
    options = {"level": arguments.level, "max_lag": arguments.max_lag}

    def score(path: str, graph: Any) -> Table:
        table = Table.from_results({path: compare_lagged(truth, graph, **options)})
        if arguments.plot:
            from .panels import save_lags

            save_lags(arguments.plot, truth, graph, **options)
        return table

    return _each(arguments, read_lagged, score)


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = _parser().parse_args(argv)
        tables = arguments.run(arguments)
        if tables:
            report.WRITERS[arguments.format](Table.concat(tables))
    except _FAILURES as error:
        report.complain(error)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0 if len(tables) == len(arguments.estimates) else 2
