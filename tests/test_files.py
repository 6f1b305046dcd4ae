import pickle

import graphscore as gs
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp

from . import families

FILES = families.FIXTURES / "files"
NAMES = ["NA", "007", "São Paulo", 'say "hi", b', "e"]
WEIGHTS = np.array([[0, 1.5, 0, 0, 0], [0, 0, -0.25, 0, 1e-5], [0, 0, 0, 2, 0], [0] * 5, [0] * 5])
FRAME = pd.DataFrame(WEIGHTS, NAMES, NAMES)
EDGES = pd.DataFrame(
    [(NAMES[a], NAMES[b], WEIGHTS[a, b]) for a, b in np.argwhere(WEIGHTS)],
    columns=["from", "to", "weight"],
)


def test_the_real_samples():
    asia = families.network("asia")
    assert (
        gs.read_graph(families.FIXTURES / "networks/asia.csv")
        == gs.read_graph(FILES / "bnlearn_modelstring_asia.txt")
        == asia
    )
    assert gs.read_graph(FILES / "bnlearn_arcs_asia_cpdag.csv") == asia.to_cpdag()
    assert gs.read_graph(FILES / "cdt_cyto_full_target.csv") == families.network("sachs_cdt")
    record, _, pag = families.learner("sachs_cdt_real_cl_FCI_0")
    assert gs.read_graph(FILES / "causallearn_fci_sachs_tetradtext.txt", record["nodes"]) == pag
    assert (
        gs.read_graph(
            FILES / "causallearn_fci_sachs_savetxt.txt", record["nodes"], coding="causal_learn"
        )
        == pag
    )
    lingam = families.learner("sachs_cdt_real_DirectLiNGAM_0")[2]
    assert (
        gs.read_graph(FILES / "pandas_lingam_sachs_col_to_row.csv", direction="column_to_row")
        == lingam
    )
    assert (
        gs.read_graph(FILES / "networkx_lingam_sachs.gml")
        == gs.read_graph(FILES / "networkx_lingam_sachs.graphml")
        == lingam
    )
    for name in (
        "R_glasso_wi_sachs.csv",
        "R_write.csv_amat_sachs_hc.csv",
        "R_write.csv_unnamed_amat_sachs_hc.csv",
    ):
        expected, found = (
            pd.read_csv(FILES / name, index_col=0, dtype=str).map(float),
            gs.read_matrix(FILES / name),
        )
        assert found.nodes == tuple(expected.columns)
        assert (found.values == expected.to_numpy()).all()


def rows_of(text, change):
    return "".join(change(line) + "\n" for line in text.splitlines())


HABITS = {
    "clean": lambda text, _: text,
    "byte-order mark": lambda text, _: "\ufeff" + text,
    "CRLF": lambda text, _: text.replace("\n", "\r\n"),
    "CR": lambda text, _: text.replace("\n", "\r"),
    "no last newline": lambda text, _: text.rstrip(),
    "blank rows": lambda text, _: "\n" + text.replace("\n", "\n\n"),
    "rows of separators": lambda text, sep: rows_of(text, lambda line: f"{sep * 2}\n{line}"),
    "empty last columns": lambda text, sep: rows_of(text, lambda line: line + sep * 2),
    "empty first column": lambda text, sep: rows_of(text, lambda line: sep + line),
    "title": lambda text, sep: f"Results{sep}{sep}\n\n" + text,
    "long title": lambda text, _: (
        "The network that we learned on Monday, with 500 samples (run 2)\n" + text
    ),
    "comment": lambda text, _: (
        "# made by a script; do not edit, please, ever\n" + text + "# the end\n"
    ),
}
DIALECTS = [
    {"sep": ","},
    {"sep": "\t"},
    {"sep": ";", "decimal": ","},
    {"sep": " ", "quoting": 2},
    {"sep": ",", "quoting": 1},
]


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("dialect", DIALECTS, ids=str)
@pytest.mark.parametrize(
    "layout", [{}, {"index": False}, {"index_label": False}, {"index_label": "node"}], ids=str
)
def test_tables_as_people_save_them(saved, habit, dialect, layout):
    def write(frame, **more):
        text = frame.to_csv(lineterminator="\n", **dialect | layout | more)
        return saved(HABITS[habit](text, dialect["sep"]))

    found = gs.read_matrix(write(FRAME))
    assert (found.nodes, found.values.tolist()) == (tuple(NAMES), WEIGHTS.tolist())
    more = {"index_label": "index"} if layout.get("index_label") else {}
    assert (
        gs.read_graph(write(EDGES, **more))
        == gs.read_graph(write(EDGES.iloc[:, :2], **more))
        == gs.Graph(FRAME)
    )
    assert gs.read_matrix(write(EDGES, **more)).to_pandas().loc[NAMES, NAMES].equals(FRAME)


@pytest.mark.parametrize("size", [1, 3, 4, 5, 40])
def test_matrices_with_no_names(saved, tmp_path, rng, size):
    matrix = families.dag(rng, size, size)
    frame = pd.DataFrame(matrix)
    np.savetxt(
        tmp_path / "spaced.txt", matrix, header="one more adjacency matrix from the simulation"
    )
    texts = [
        frame.to_csv(),
        frame.to_csv(header=False, index=False),
        (frame == 1).to_csv().upper(),
        (tmp_path / "spaced.txt").read_text(),
    ]
    for text in texts + [
        frame.to_csv(index=False),
        frame.to_csv(header=False),
        frame.to_string(),
    ] * (size > 1):
        graph = gs.read_graph(saved(text))
        assert (graph.nodes, graph.to_adjacency().tolist()) == (tuple(range(size)), matrix.tolist())


@pytest.mark.parametrize(
    "text",
    [
        "a,b\nb,c\n",
        "Edges found on Monday,\n\na,b\nb,c\n",
        '"a"," b "\n"b","c"\n',
        ",A,B,C\na,0,1,0\nb,0,0,1\nc,0,0,0\n",
        "To,From\nb,a\nc,b\n",
        "# source target\na b\nb c\n",
        ",0,1\n0,a,b\n1,b,c\n",
        "0,1\na,b\nb,c\n",
        "1,a,b\n2,b,c\n",
        '"V1" "V2"\n"1" "a" "b"\n"2" "b" "c"\n',
        "a\tb\t1\nb\tc\t-1\nc\ta\t0\n",
        "x,y,z\na,b,0.5\nb,c,2\n",
        "a --> b\nc <-- b\n",
        "Node 1,Node 2,Edge\na,b,->\nb,c,-->\n",
        "from,to,strength,p\na,b,0.9,0\nb,c,0.8,0\n",
        " a , b \n b , c \n a , b \n",
        "# a b c\n0 1 0\n0 0 1\n0 0 0\n",
        ",a,b,c\nc,0,0,0\na,0,1,0\nb,0,0,1\n",
        "a,0,1,0\nb,0,0,1\nc,0,0,0\n",
        "A model\n[a][c|b]\n[b|a]\n",
        '[1] "[a][b|a][c|b]"\n',
        "graph nodes:\na,b,c\n\ngraph edges:\n1. a --> b [a --> b]:0.9;[no edge]:0.1 dd nl\n"
        "2. c <-- b\n\nGraph Attributes:\nBIC: 3\n",
    ],
)
def test_many_ways_to_write_a_chain(saved, text):
    assert gs.read_graph(saved(text)) == gs.Graph.from_edges([("a", "b"), ("b", "c")])


def test_numbered_nodes_match_a_matrix(saved):
    chain = np.eye(5, k=1)
    assert gs.shd(chain, gs.read_graph(saved("2 3\n0 1\n1 2\n"))) == 1
    assert gs.shd(chain, gs.read_graph(saved("i,j\n3,4\n0,1\n1,2\n2,3\n"))) == 0
    assert gs.shd(chain, gs.read_graph(saved("from,to\n"))) == 4
    numbered = gs.read_graph(saved(pd.DataFrame(chain).to_csv()))
    assert gs.shd(numbered, gs.read_graph(saved("2 3\n0 1\n1 2\n"))) == 1
    assert gs.shd(numbered, gs.Graph(chain, list("01234"))) == 0
    assert gs.read_graph(saved("7,007\n007,70\n70,a name of over fifteen bytes\n")).nodes == (
        "7",
        "007",
        "70",
        "a name of over fifteen bytes",
    )


def test_nodes_may_be_called_like_a_header(saved):
    assert gs.read_graph(saved("source,target\nage,target\n")).edges() == [("age", "-->", "target")]
    assert len(gs.read_graph(saved("age,source\nsource,target\n")).edges()) == 2
    for series in ("gene1", "gene2", "gene3"), ("node_a", "node_b", "node_c"), ("V1", "V2", "V7"):
        a, b, c = series
        assert gs.read_graph(saved(f"{a},{b}\n{b},{c}\n")).nodes == series
        assert gs.read_graph(saved(f"{a},{b}\nx,y\n")).nodes == ("x", "y")
    with pytest.raises(ValueError, match="line 1 looks like a header, but 'end' is also a node"):
        gs.read_graph(saved("start,end\nend,x\n"))
    matrix = gs.read_graph(saved(",cause,effect\ncause,0,1\neffect,0,0\n"))
    assert matrix.edges() == [("cause", "-->", "effect")]


def test_options_apply_to_edge_lists(saved):
    path = saved("a,b,0.9\nb,a,0.5\nb,c,0.1\n")
    assert gs.read_graph(path, threshold=0.5, direction="column_to_row").edges() == [
        ("b", "-->", "a")
    ]
    assert len(gs.read_graph(path, mutual="two_cycle").edges()) == 3
    assert gs.read_graph(saved("x,y\na,b\n"), header=True).nodes == ("a", "b")
    assert gs.read_graph(saved("from,to\na,b\n"), header=False).nodes == ("from", "to", "a", "b")
    assert gs.read_graph(saved("é,b\n".encode("cp1252")), encoding="cp1252").nodes == ("é", "b")


def test_a_ranking_from_an_edge_list(saved):
    truth = gs.read_graph(saved("G1\tG2\t1\nG2\tG3\t1\nG1\tG3\t0\nG4\tG1\t0\n", "gold.tsv"))
    scores = gs.read_matrix(saved("G2\tG3\t0.9\nG3\tG1\t0.8\nG1\tG2\t0.1\n", "scores.tsv"))
    found = gs.compare_ranking(truth, pickle.loads(pickle.dumps(scores)), candidates="nodes")
    assert (found.prevalence, found.average_precision) == pytest.approx((2 / 12, (1 + 2 / 3) / 2))


@pytest.mark.parametrize("text", ["0,1\n1,0\n", "0 1 1\n1 2 1\n2 0 1\n", "a,b\n0,1\n1,2\n"])
def test_an_ambiguous_file_asks_for_its_format(saved, text):
    with pytest.raises(
        ValueError, match="could be a matrix or a list of edges; say which with format="
    ):
        gs.read_graph(saved(text))
    assert gs.read_matrix(saved(text), format="matrix").values[0, 1] == 1
    assert gs.read_matrix(saved(text), format="edges").nodes[:2] == ("0", "1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it is empty"),
        ("a,b,c,d,e\nin mm\n" + "0,0,0,0,0\n" * 5, "line 2: "),
        (",a,b,c\na,0,1,0\nb,0,NA,1\nc,0,0,0\n", 'line 3: field 3 is "NA"'),
        ("a,b,c,d,e\n0,NA,0,0,0\n" + "0,0,0,0,0\n" * 4, 'line 2: field 2 is "NA"'),
        ("a,b,c,d,e\n" + "0,0,0,0,0\n" * 4 + "0,0,,0,0\n", "line 6: field 3 is empty"),
        ("0 0 0 0 0\n" * 4 + "0 0 0 0\n", "line 5: expected 5 fields, found 4"),
        ("0 0 0 0 0\n" * 4, "lines 1 to 4 have 4 rows of 5 numbers"),
        ("0,1,0\n0,0,1\n", "2 rows of 3 numbers"),
        ("a,a,c,d,e\n" + "0,0,0,0,0\n" * 5, "'a' more than once"),
        (",a,b\na,0,0.5\nz,0,0\n", "only the rows have 'z'"),
        ("a,b\nb,c,d\nc,d\n", "line 2: expected 2 fields, found 3"),
        ("a\nb,c\nc,d\n", "line 1: expected 2 fields, found 1"),
        ("from,to\na,b\nb,c\nc,\n", "line 4: field 2 is empty"),
        ('from,to\na,b\n"b,c\n', "line 3: a quote is not closed"),
        ("a,b,1\nb,c,inf\n", 'line 2: field 3 is "inf"'),
        ("a,b,NA\nb,c,1\n", 'line 1: field 3 is "NA"'),
        ("a\tb\t1,234\nb\tc\t0.5\n", "line 1: a number has a comma, but on line 2"),
        ("a,-->,b\nb,==>,c\n", "line 2: '==>' is not one of the marks"),
        ("from,to\na,b\nfrom,to\nb,c\n", "header"),
        ("from,to,p,q\na,b,1,0\n", "not clear whether column 'q' is a weight"),
        ("Graph Nodes:\na;b\nGraph Edges:\n1. a --> z\n", "line 4: the node 'z'"),
        ("Graph Nodes:\na;b\nGraph Edges:\n1. a ==> b\n", "line 4: .* is not an edge"),
        ("[a][b|z]\n", "line 1: the parent 'z'"),
        ("[a][b|a][c|\n", "line 1: .* is not a model string"),
        ('{"nodes": ["a", "b"]}', "looks like JSON"),
        ("digraph G {\na -> b\n}\n", "looks like JSON, XML, DOT"),
        ("é,b\n".encode("cp1252"), "not utf-8 text"),
        ("a,b\n".encode("utf-16-le"), "NUL characters"),
    ],
)
def test_a_broken_file_gets_its_name_line_and_cause(saved, text, message):
    with pytest.raises(ValueError, match=f"input.csv: .*{message}"):
        gs.read_graph(saved(text))


def test_a_large_file_is_read_in_parts(saved, rng):
    matrix = rng.normal(size=(300, 300))
    text = pd.DataFrame(matrix).add_prefix("n").to_csv(index=False, lineterminator="\n")
    assert (gs.read_matrix(saved(text)).values == matrix).all()
    with pytest.raises(ValueError, match="line 302: "):
        gs.read_matrix(saved(text + "x\n"))
    edges = [(f"{a}", f"gene {b}" * (1 + b % 3)) for a, b in rng.integers(5000, size=(80_000, 2))]
    assert gs.read_graph(saved("".join(f"{a}\t{b}\n" for a, b in edges))) == gs.Graph.from_edges(
        edges
    )


def test_formats_that_a_library_owns(tmp_path):
    np.save(tmp_path / "a.npy", WEIGHTS)
    sp.save_npz(tmp_path / "a.npz", sp.csc_array(WEIGHTS))
    scipy.io.mmwrite(tmp_path / "a.mtx", sp.coo_array(WEIGHTS))
    scipy.io.mmwrite(tmp_path / "b.mtx", WEIGHTS)
    for path in tmp_path.iterdir():
        assert (np.asarray(gs.read_matrix(path)) == WEIGHTS).all()
    named = igraph.Graph.TupleList(EDGES.itertuples(index=False), directed=True, weights=True)
    named.write_graphml(str(tmp_path / "a.GraphML"))
    nx.write_gml(nx.DiGraph(FRAME), tmp_path / "a.txt")
    for found in (
        gs.read_matrix(tmp_path / "a.GraphML"),
        gs.read_matrix(tmp_path / "a.txt", format="gml"),
    ):
        assert found.to_pandas().loc[NAMES, NAMES].equals(FRAME)
    for graph in (
        nx.Graph([("a", "b")]),
        gs.Graph([("a", "o->", "b"), ("b", "<->", "c")]).to_networkx(),
    ):
        nx.write_graphml(graph, tmp_path / "b.graphml")
        assert gs.read_graph(tmp_path / "b.graphml", mutual="two_cycle") == gs.Graph(graph)


def test_matrix_market_files_that_crash_scipy(saved):
    def read(rest):
        path = saved(f"%%MatrixMarket matrix array real {rest}", "a.mtx")
        return gs.read_matrix(path).values.tolist()

    assert read("general\n0 0\n") == []
    assert read("general\n1 1\n2 ") == [[2]]
    assert read("skew-symmetric\n1 1\n1\n2\n3\n") == [[0]]
    with pytest.raises(ValueError, match="NUL"):
        read("general\n1 1\n2\0\n")


def test_a_header_must_name_every_column(saved):
    with pytest.raises(ValueError, match="line 1: the header must have a name for each of"):
        gs.read_graph(saved("a;;c\n0;1;0\n0;0;1\n0;0;0"))
    with pytest.raises(ValueError, match="line"):
        gs.read_graph(saved("a;b\na;0;3;0;3,5\n;0;0"), format="matrix", header=True)


def test_a_weight_must_be_one_number(saved):
    text = "graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 weight 1 weight 2 ] ]"
    with pytest.raises(ValueError, match="cannot be read as gml"):
        gs.read_graph(saved(text, "a.gml"))


def test_numpy_and_scipy_files_that_declare_too_much(tmp_path):
    with open(tmp_path / "a.npy", "wb") as file:
        np.lib.format.write_array_header_1_0(
            file, {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
        )
    sp.save_npz(tmp_path / "a.npz", sp.coo_array((10**12, 10**12)))
    with pytest.raises(ValueError, match="cannot be read as npy"):
        gs.read_graph(tmp_path / "a.npy")
    with pytest.raises(MemoryError, match="past the limit"):
        gs.read_graph(tmp_path / "a.npz")


class Planted:
    def __reduce__(self):
        return pytest.fail, ("a pickle was loaded",)


def test_pickles_are_never_loaded(tmp_path):
    np.save(tmp_path / "a.npy", np.array([[Planted()]]))
    np.savez(tmp_path / "a.npz", format=np.array(Planted()))
    (tmp_path / "b.npy").write_bytes(pickle.dumps(Planted()))
    (tmp_path / "b.npz").write_bytes(pickle.dumps(Planted()))
    for path in tmp_path.iterdir():
        with pytest.raises(ValueError, match="cannot be read as np"):
            gs.read_graph(path)


@pytest.mark.parametrize(
    ("header", "error"),
    [
        ("coordinate real general\n1000000000000 1000000000000 1", MemoryError),
        ("array real general\n90000 90000", ValueError),
        ("coordinate real general\n3 3 1000000000000", ValueError),
    ],
)
def test_a_file_that_declares_too_much_is_refused(saved, header, error):
    with pytest.raises(error, match=r"past the limit|more than it has room for"):
        gs.read_graph(saved(f"%%MatrixMarket matrix {header}\n1 2 1\n", "huge.mtx"))


@pytest.mark.parametrize("separator", [", ", "; ", " | "])
def test_spaces_beside_the_separator_are_padding(tmp_path, rng, separator):
    cells = rng.random((6, 6)).round(3)
    np.savetxt(tmp_path / "m.csv", cells, "%.3f", separator)
    np.testing.assert_array_equal(gs.read_matrix(tmp_path / "m.csv").values, cells)


def test_whole_numbers_with_a_point_keep_every_digit_or_ask(tmp_path):
    path = tmp_path / "edges.csv"
    path.write_text(f"from,to\n{2**53 + 1}.0,1\n{2**53}.0,2\n")
    assert {*map(int, gs.read_graph(path).nodes)} == {2**53 + 1, 2**53, 1, 2}
    path.write_text("from,to\n7.0,a\n7,b\n")
    with pytest.raises(ValueError, match=r"'7' and '7\.0'"):
        gs.read_graph(path)
    assert len(gs.read_graph(path, ["7", "7.0", "a", "b"]).edges()) == 2
