"""The `graphscore` command: its arguments, and the calls to the public API that they make."""

import argparse
import sys
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from .. import _core
from .._errors import REFUSALS, amended
from .._experiments.batches import compare_graphs_many, compare_precision_many
from .._experiments.table import Table
from .._inputs.files import FORMATS, read_graph, read_matrix
from .._inputs.holders import Precision
from .._measures.ranking import compare_ranking
from .._measures.results import family
from . import report

_ABOUT = "Score an estimated graph or precision matrix against the true one."
_EXAMPLES = """\
examples:
  graphscore graphs truth.csv pc.csv ges.txt --level cpdag
  graphscore graphs truth.csv hc.csv --distance sid --plot diff.png
  graphscore graphs truth.txt lingam.csv --estimate-direction column_to_row
  graphscore precision truth.npy glasso.csv --format json
  graphscore ranking gold.tsv scores.tsv --format csv
"""
_FILE_OPTIONS: dict[str, dict[str, Any]] = {
    "format": {"choices": FORMATS, "metavar": "NAME", "help": f"one of {', '.join(FORMATS)}"},
    "header": {"action": argparse.BooleanOptionalAction, "help": "whether there is a header"},
    "encoding": {"metavar": "NAME", "help": "if it is not UTF-8"},
}
_GRAPH_OPTIONS: dict[str, dict[str, Any]] = {
    **_FILE_OPTIONS,
    "coding": {"metavar": "NAME", "help": ", ".join(_core.OPTIONS["coding"])},
    "direction": {"choices": _core.OPTIONS["direction"]},
    "threshold": {"type": float, "metavar": "T", "help": "weights up to this are no edge"},
    "mutual": {"choices": _core.OPTIONS["mutual"], "help": "what two opposite arcs are"},
}
_NODES_HELP = "names for the rows of unlabelled files, separated by commas"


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
        for side, options in zip(("truth", "estimate"), readings, strict=True):
            group = sub.add_argument_group(f"reading the {side}")
            for option, settings in options.items():
                group.add_argument(f"--{side}-{option}", **settings)
        return sub

    graphs = command(
        "graphs", "SHD and confusion counts of graphs", _graphs, _GRAPH_OPTIONS, _GRAPH_OPTIONS
    )
    graphs.add_argument("--level", choices=_core.OPTIONS["level"], default="graph")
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
    precision.add_argument(
        "--threshold", type=float, metavar="T", help="cells up to this are no edge"
    )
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
    )
    ranking.add_argument(
        "--directed", action=argparse.BooleanOptionalAction, help="rank ordered pairs"
    )
    ranking.add_argument("--lower-is-edge", action="store_true", help="for p-values")
    ranking.add_argument("--estimate-direction", **_GRAPH_OPTIONS["direction"])
    for sub in graphs, ranking:
        sub.add_argument("--nodes", type=lambda names: names.split(","), help=_NODES_HELP)
    return parser


def _read(reader: Callable[..., Any], path: str, arguments: argparse.Namespace, side: str) -> Any:
    given = {option: getattr(arguments, f"{side}_{option}", None) for option in _GRAPH_OPTIONS}
    options = {option: value for option, value in given.items() if value is not None}
    transposed = reader is read_matrix and options.pop("direction", None) == "column_to_row"
    try:
        found = reader(path, **options)
    except REFUSALS as error:
        raise amended(error, argument=f"{side} file") from None
    return found.T if transposed else found


def _graphs(arguments: argparse.Namespace) -> report.Report:
    truth = _read(read_graph, arguments.truth, arguments, "truth")
    graphs = [
        (path, _read(read_graph, path, arguments, "estimate")) for path in arguments.estimates
    ]
    options = {"level": arguments.level, "nodes": arguments.nodes}
    table = Table.concat(
        compare_graphs_many(truth, {path: graph}, distances=arguments.distance, **options)
        for path, graph in graphs
    )
    if arguments.plot:
        from .panels import save_panels

        save_panels(arguments.plot, truth, graphs, **options)
    return report.from_table(table)


def _precision(arguments: argparse.Namespace) -> report.Report:
    truth = Precision(_read(read_matrix, arguments.truth, arguments, "truth"))
    options = {"threshold": arguments.threshold, "measures": arguments.measure}
    rows = ({path: _read(read_matrix, path, arguments, "estimate")} for path in arguments.estimates)
    return report.from_table(
        Table.concat(compare_precision_many(truth, row, **options) for row in rows)
    )


def _ranking(arguments: argparse.Namespace) -> report.Report:
    truth = _read(read_graph, arguments.truth, arguments, "truth")
    options = {
        "directed": arguments.directed,
        "higher_is_edge": not arguments.lower_is_edge,
        "nodes": arguments.nodes,
    }
    results = []
    for path in arguments.estimates:
        scores = _read(read_matrix, path, arguments, "estimate")
        try:
            results.append(compare_ranking(truth, scores, **options))
        except ValueError as error:
            raise amended(error, path=path) from None
    return report.from_rankings(arguments.estimates, results)


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = _parser().parse_args(argv)
        report.WRITERS[arguments.format](arguments.run(arguments))
    except (*REFUSALS, OSError, ImportError) as error:
        print("graphscore:", report.for_command_line(error), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
