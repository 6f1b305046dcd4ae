"""A random graph with awkward names, in every form: the same graph or a refusal, never another."""

import csv
import gzip
import io
import json
import random

import graphscore as gs
import networkx as nx
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

NAMES = {
    "plain": ["rain", "mud", "sun", "heat", "wind", "wave", "tide"],
    "header words": [
        "from",
        "to",
        "cause",
        "effect",
        "weight",
        "target",
        "index",
        "id",
        "lag",
        "TF",
    ],
    "numbers": ["0", "1", "2", "3", "7", "10", "20"],
    "letters": [*"abcdefijtuvxyn"],
    "made up": ["gene1", "gene2", "gene3", "gene4", "gene5", "gene12"],
    "odd": ["NA", "007", "São Paulo", 'say "hi"', "a,b", "x;y", "inf", "true", "1st", "-", "2.5"],
}
NAMES["mixed"] = [name for names in NAMES.values() for name in names[:4]]
HEADERS = [("from", "to"), ("Source", "Target"), ("regulator", "gene"), ("left node", "right node")]


def draw(rng):
    pool = NAMES[rng.choice([*NAMES])]
    nodes = rng.sample(pool, rng.randint(2, 6))
    pairs = [(a, b) for at, a in enumerate(nodes) for b in nodes[at + 1 :]]
    edges = rng.sample(pairs, rng.randint(1, len(pairs)))
    rng.shuffle(nodes)
    graph = nx.DiGraph()
    graph.add_nodes_from(nodes)
    graph.add_weighted_edges_from((a, b, rng.choice([0.5, -1.25, 1, 4])) for a, b in edges)
    return graph


def delimited(rng, rows):
    separator, buffer = rng.choice(",,;\t |"), io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC])
    csv.writer(buffer, delimiter=separator, quoting=quoting).writerows(rows)
    return rng.choice(["", "", "# saved by hand\n", "\ufeff"]) + buffer.getvalue()


def edge_rows(rng, graph):
    header = rng.choice([None, *HEADERS])
    extra = rng.choice([None, "weight", "beta", "sign", "mark", "remark"])
    rows = []
    for a, b, weight in graph.edges(data="weight"):
        last = {"weight": weight, "beta": weight, "sign": "+", "mark": "-->", "remark": "see notes"}
        rows.append([a, b, *([last[extra]] if extra else [])])
    rng.shuffle(rows)
    if header is None:
        return rows
    rows.insert(0, [*header, *([extra] if extra else [])])
    if header != HEADERS[-1] and rng.random() < 0.3:
        rows = [[row[1], row[0], *row[2:]] for row in rows]
    return (
        [[at - 1 if at else "", *row] for at, row in enumerate(rows)]
        if rng.random() < 0.3
        else rows
    )


def is_undecidable(rows):
    """With no header, a first edge can be spelt exactly like one. The manual says which wins."""
    first = {str(field).lower() for field in rows[0][:2]}
    known = {"from", "cause", "tf"} & first and {"to", "effect", "target"} & first
    return bool(known) or first == {"gene1", "gene2"}


def matrix_rows(rng, graph):
    nodes = list(graph)
    cells = nx.to_numpy_array(graph, weight=rng.choice([None, "weight"])).tolist()
    named = [[name, *row] for name, row in zip(nodes, cells, strict=True)]
    return rng.choice(
        [
            [nodes, *cells],
            [["", *nodes], *named],
            [["node", *nodes], *named],
            [nodes, *named],
            named,
        ]
    )


def write(rng, graph, folder):
    """A file of the graph, and the options that say outright how it is laid out."""
    form = rng.choice(["edges"] * 8 + ["matrix"] * 5 + ["other"] * 2)
    path = folder / "graph.csv"
    if form == "other":
        writers = {
            "gml": nx.write_gml,
            "graphml": nx.write_graphml,
            "json": lambda graph, path: path.write_text(
                json.dumps(nx.node_link_data(graph, edges="edges"))
            ),
            "txt": lambda graph, path: path.write_text(
                "".join(f"{a} {b} {{}}\n" for a, b in graph.edges), "utf-8"
            ),
            "sif": lambda graph, path: path.write_text(
                "".join(f"{a}\tpp\t{b}\n" for a, b in graph.edges), "utf-8"
            ),
            "dot": lambda graph, path: path.write_text(
                "digraph {"
                + "".join(
                    f"{json.dumps(a, ensure_ascii=False)} -> {json.dumps(b, ensure_ascii=False)};"
                    for a, b in graph.edges
                )
                + "}",
                "utf-8",
            ),
        }
        suffix = rng.choice([*writers])
        writers[suffix](graph, path := folder / f"graph.{suffix}")
        return path
    rows = (edge_rows if form == "edges" else matrix_rows)(rng, graph)
    if form == "edges" and rows[0][:2] in map(list, graph.edges) and is_undecidable(rows):
        return write(rng, graph, folder)
    if rng.random() < 0.01:
        pd.DataFrame([[None] * (len(rows[-1]) - len(row)) + row for row in rows]).to_excel(
            path := folder / "graph.xlsx", header=False, index=False
        )
    elif rng.random() < 0.1:
        (path := folder / "graph.tsv.gz").write_bytes(gzip.compress(delimited(rng, rows).encode()))
    else:
        path.write_bytes(delimited(rng, rows).encode())
    return path


def in_memory(rng, graph):
    rows = [[*edge] for edge in graph.edges(data="weight")]
    columns = dict(zip(("from", "to", "weight"), zip(*rows, strict=True), strict=True))
    columns = {
        name: [*map(float if name == "weight" else str, column)] for name, column in columns.items()
    }
    frame = nx.to_pandas_adjacency(graph, weight=None)
    forms = [
        pd.DataFrame(columns),
        pl.DataFrame(columns),
        pa.table(columns),
        frame,
        frame.sample(frac=1, random_state=0),
    ]
    return rng.choice([*forms, graph, list(graph.edges), [*map(tuple, rows)], set(graph.edges)])


def edges_of(graph):
    return {(str(a), mark, str(b)) for a, mark, b in graph.edges()} | set(graph.self_loops)


def expected(graph):
    return {(a, "-->", b) for a, b in graph.edges}


def readings(path, options):
    """Every graph that following the advice leads to. Advice never leads to a dead end."""
    try:
        return [edges_of(gs.read_graph(path, **options))]
    except ValueError as error:
        ways = [
            way for way in error.detail.advice if way.option not in options and way.value is not ...
        ]
        return [
            found for way in ways for found in readings(path, options | {way.option: way.value})
        ]


@pytest.mark.parametrize("seed", range(8))
def test_a_graph_comes_back_or_is_refused(seed, tmp_path):
    rng, refused = random.Random(seed), 0
    for _ in range(300):
        graph = draw(rng)
        for read, source in (
            (gs.Graph, in_memory(rng, graph)),
            (gs.read_graph, write(rng, graph, tmp_path)),
        ):
            try:
                found = read(source)
            except ValueError:
                refused += 1
            else:
                assert edges_of(found) == expected(graph), source
    assert refused < 40


@pytest.mark.parametrize("seed", range(8))
def test_following_the_advice_gives_the_graph(seed, tmp_path):
    rng, followed = random.Random(100 + seed), 0
    for _ in range(300):
        graph = draw(rng)
        path = write(rng, graph, tmp_path)
        try:
            gs.read_graph(path)
            continue
        except ValueError as error:
            advice, message = error.detail.advice, str(error)
        if advice:
            followed += 1
            assert expected(graph) in readings(path, {}), (message, path.read_bytes())
    assert followed
