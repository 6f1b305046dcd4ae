"""Files with a plausible wrong reading: each is read rightly, or refused with good advice."""

import bz2
import gzip
import json
import lzma
import unicodedata

import graphscore as gs
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from graphscore._cli import main

from .families import sketch

CHAIN = sketch("0>1 1>2")


def arcs(graph):
    """As "a>b b-c", in order."""
    signs = {"-->": ">", "---": "-"}
    ordered = (
        (*sorted((a, b), key=str), mark) if mark == "---" else (a, b, mark)
        for a, mark, b in graph.edges()
    )
    return " ".join(sorted(f"{a}{signs.get(mark, mark)}{b}" for a, b, mark in ordered))


def advised(path, reader=gs.read_graph, **options):
    """What each piece of a refusal's advice gives."""
    with pytest.raises(ValueError) as refused:  # noqa: PT011
        reader(path, **options)
    advice = refused.value.detail.advice
    assert all(f"{way.option}=" in str(refused.value) for way in advice)
    return [reader(path, **options, **{way.option: way.value}) for way in advice]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("exposure,outcome/a,b/b,c", "a>b b>c"),
        ("EndNodes_1,EndNodes_2/a,b/b,c", "a>b b>c"),
        ("outcome,exposure/b,a/c,b", "a>b b>c"),
        ("gene,TF/b,a/c,b", "a>b b>c"),
        ("from,to,source/a,b,Sachs/b,c,Sachs", "a>b b>c"),
        ("TF,target,effect/a,b,up/b,c,down", "a>b b>c"),
        ("rain,mud/mud,boots/sun,heat", "mud>boots rain>mud sun>heat"),
        ("G1,G2/G3,G4", "G1>G2 G3>G4"),
        ("Var1,Var2,Var3/0,1,0/0,0,1/0,0,0", "Var1>Var2 Var2>Var3"),
        ("cause,mediator,effect/0,1,0/0,0,1/0,0,0", "cause>mediator mediator>effect"),
        ("gene1,gene2,gene3,gene4/0,1,0,0/0,0,1,0/0,0,0,0/0,0,0,0", "gene1>gene2 gene2>gene3"),
        ("from,to,weight/0,1,0.5/1,2,0.8/0,2,0.3", "0>1 0>2 1>2"),
        ("node1,node2/0,1/1,2", "0>1 1>2"),
        ("from,to,strength,direction/a,b,1,1/b,a,1,0", "a>b"),
        ("from,to,strength,direction/a,b,1,0.5/b,a,1,0.5/b,c,0,0", "a-b"),
        ("cause,effect,lag/a,b,1/b,c,2", "a>b b>c"),
        ("Gene1,Gene2,Type/a,b,+/b,c,-", "a>b b>c"),
        ("a,b,+", "a>b"),
        ("a,,b/b,,c", "a>b b>c"),
        ("from,to,remark/a,b,/b,c,see Sachs et al./c,d", "a>b b>c c>d"),
        ("a,b,seen twice/c,d,not checked", "a>b c>d"),
        ("Source,Target,Type/a,b,Directed/b,c,Undirected", "a>b b-c"),
        ("from,to,directed/a,b,TRUE/b,c,FALSE", "a>b b-c"),
        ("from,to,directed/a,b,1/b,c,0", "a>b b-c"),
        ("ID,Var1,Dependency,Var2/1,a,->,b/2,c,<-,b", "a>b b>c"),
        ("from,to,EdgeWeight,pvalue/a,b,0.5,0/b,c,0,0.5", "a>b"),
        ("from,to/a,b,0.5/b,c,0.2", "a>b b>c"),
        ("a b {}/b c {'weight': 0.5, 'color': 'dark red'}/c d {'weight': 0}", "a>b b>c"),
        ('from,to/"a\nz",b/b,c', "a\nz>b b>c"),
        ('"","X2nd","a.b"/"2nd",0,1/"a b",0,0', "2nd>a b"),
        ("node,0,1,2/0,0,1,0/1,0,0,1/2,0,0,0", "0>1 1>2"),
        ("a b 0,5/b c 1,5", "a>b b>c"),
        ("sep=;/a;b/b;c", "a>b b>c"),
        ("inf,gdp/gdp,nan", "gdp>nan inf>gdp"),
        ("1e+05,2/2,100000/2,7/7,9", "100000-2 2>7 7>9"),
        ("Graph Nodes:/a b/(L) [S]/Graph Edges:/1. a --> b/2. a ... S [no edge]:0.8", "a>b"),
    ],
)
def test_one_sensible_reading_needs_no_option(saved, text, expected):
    assert arcs(gs.read_graph(saved(text.replace("/", "\n")))) == expected


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("left,right/rain,mud/mud,boots", ["mud>boots rain>mud", "left>right mud>boots rain>mud"]),
        ("u,v/a,b/b,c", ["a>b b>c", "a>b b>c u>v"]),
        ("Gene1,Gene2/Gene2,Gene3", ["Gene2>Gene3", "Gene1>Gene2 Gene2>Gene3"]),
        (
            "rain,mud/sun,heat/cause,effect/wind,wave",
            [
                "cause>effect rain>mud sun>heat wind>wave",
                "wind>wave",
                "cause>effect sun>heat wind>wave",
            ],
        ),
        ("cause,effect,lag/a,b,0/b,c,2", ["a>b b>c", "b>c"]),
        ("cause,effect,pvalue/a,b,0/b,c,0.02", ["a>b b>c", "b>c"]),
        ("x1;y,x2/x3;y,x4", ["x1>y,x2 x3>y,x4", "x1;y>x2 x3;y>x4"]),
        ("a,b,0/b,c,2", ["a>b b>c", "b>c"]),
        ("0,5,6,0.5/1,6,7,0.5/2,7,8,1/3,8,9,1/4,9,5,1/5,5,7,1", None),
        ("from,to,kept/a,b,yes/b,c,no", ["a>b b>c", "a>b"]),
        ("from,to,weight,significant/a,b,0.5,TRUE/b,c,0.1,FALSE", ["a>b b>c", "a>b"]),
        ("from,to,weight,significant/a,b,0.5,1/b,c,0.1,0", ["a>b b>c", "a>b"]),
        ("from,to,way/a,b,forward/b,c,reverse", ["a>b b>c"]),
        ("from,to,direction/a,b,1/b,c,-1", ["a>b b>c"]),
        ("name_1,name_2,id_1,id_2/a,b,0,1/b,c,1,2", ["a>b b>c", "0>1 1>2"]),
        (
            "a,activates,b/b,inhibits,c",
            ["a>activates b>inhibits", "a>b b>c", "activates>b inhibits>c"],
        ),
        (",t,u/g,1,0/h,0,1/k,1,0", ["g>t h>u k>t", "t>g t>k u>h"]),
        ("row_0,1,2,3/0,1,1,0/1,0,1,0/2,0,0,1", ["0>1 0>2 1>2 2>3", "1>0 2>0 2>1 3>2"]),
    ],
)
def test_two_readings_are_named_and_each_option_works(saved, text, readings):
    found = [arcs(graph) for graph in advised(saved(text.replace("/", "\n")))]
    assert found == readings if readings else "5>6 5>7 6>7 7>8 8>9 9>5" in found


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[0 1 0]/[0 0 1]/[0 0 0]", "as a program prints it"),
        ("[[0 1]/ [0 0]]", "as a program prints it"),
        ("[('a', 'b'), ('b', 'c')]", "as a program prints it"),
        ("('a', 'b')/('b', 'c')", "as a program prints it"),
        ("2/1/[X1, X2]/[X1 o-> X2]", "as a program prints it"),
        (",a,b,c/a,0,#REF!,0/b,0,0,1/c,0,0,0", "line 2: field 3"),
        ("0,1,0/0,oops,1/0,0,0", "line 2: field 2|could be a matrix"),
        ("dag {/a->b/}", "dagitty's format.*write.csv"),
        ("*Vertices 2/*Arcs/1 2", "Pajek"),
        ("from,to/a,# of visits/# of visits,b", "put the name in quotes"),
        ("5 4/0 1 0.5/1 2 0.5", "different nodes"),
        ("a b c d/a b/b c", "line 1: expected 2 fields"),
    ],
)
def test_other_text_is_refused_by_name(saved, text, message):
    with pytest.raises(ValueError, match=message):
        gs.read_graph(saved(text.replace("/", "\n")))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.rds", "R's own"),
        ("a.RData", "write.csv"),
        ("a.mat", "MATLAB"),
        ("a.net", "Pajek"),
        ("a.pkl.gz", "pickle"),
    ],
)
def test_other_formats_are_refused_by_name(saved, name, message):
    with pytest.raises(ValueError, match=message):
        gs.read_graph(saved(gzip.compress(b"a,b"), name))


def test_weights_are_taken_only_where_that_is_the_one_reading(saved):
    path = saved("Gene1,Gene2,corVal,pValue\na,b,0.5,0\nb,c,-0.1,0.4\n")
    assert [matrix.values[1, 2] for matrix in advised(path, gs.read_matrix)] == [1, -0.1, 0.4]
    assert arcs(gs.read_graph(path, columns=("gene1", "gene2", 2), threshold=0.3)) == "a>b"
    path = saved("from,to,beta\na,b,0.5\nb,c,0\n")
    assert gs.read_matrix(path).values[0, 1] == 0.5
    assert arcs(gs.read_graph(path, threshold=0)) == "a>b"
    with pytest.raises(ValueError, match=r"columns names 'gamma'.*'from', 'to', 'beta'"):
        gs.read_graph(path, columns=("from", "to", "gamma"))


def test_numbers_name_the_same_nodes_however_they_are_written(tmp_path):
    edges = np.argwhere(sketch("0>1 1>2 2>3 0>3", 4))
    np.savetxt(tmp_path / "floats.txt", edges)
    np.savetxt(tmp_path / "integers.txt", edges, fmt="%d")
    floats, integers = (gs.read_graph(tmp_path / f"{name}.txt") for name in ("floats", "integers"))
    assert gs.shd(floats, integers) == gs.shd(floats, gs.Graph.from_edges(edges * 1.0)) == 0


def test_one_name_in_two_spellings(saved):
    path = saved("from,to\nsmoking,tar\nSMOKING,cancer\n")
    with pytest.raises(ValueError, match=r"'smoking' and 'SMOKING', which look the same.*nodes=\["):
        gs.read_graph(path)
    assert len(gs.read_graph(path, ["smoking", "SMOKING", "tar", "cancer"]).edges()) == 2
    parted = unicodedata.normalize("NFD", "café")
    graph = gs.read_graph(saved(f"a,café\n{parted},b\n"))
    assert graph.nodes == ("a", "café", "b")
    assert gs.shd(graph, nx.DiGraph([("a", parted), (parted, "b")])) == 0


def test_the_formats_of_published_truths(saved):
    files = {
        "a.sif": "10 pp 20 30\n20 pd 30\n40\n",
        "a.bif": """network x { property variable no; }
            variable 10 { type discrete [ 2 ] { a, b }; } variable "20" {} variable 30 {}
            /* probability ( 10 | 30 ) {} */ variable 40 {}
            probability ( 20 | 10 ) { (a) 0.5, 0.5; } probability ( "30" "10" "20" ) {}""",
        "a.dot": 'digraph { node [shape=box]; 40; 10:n -> {20 "30"}; '
        "subgraph s { 30 -> 20 [dir=back] } }",
    }
    graph = nx.DiGraph([(10, 20), (10, 30), (20, 30)])
    graph.add_node(40)
    for key in "links", "edges":
        files[f"{key}.json"] = json.dumps(nx.node_link_data(graph, edges=key))
    files["adjacency.json"] = json.dumps(nx.adjacency_data(graph))
    for name, text in files.items():
        found = gs.read_graph(saved(text, name))
        assert (arcs(found), sorted(found.nodes)) == ("10>20 10>30 20>30", ["10", "20", "30", "40"])
    assert arcs(gs.read_graph(saved("graph { a -- b }", "a.gv"))) == "a-b"
    circles = "digraph { edge [dir=both]; 0 [label=a]; 1 [label=b]; 0 -> 1 [arrowtail=odot] }"
    assert arcs(gs.read_graph(saved(circles, "a.dot"))) == "ao->b"
    d3 = '{"nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": "a", "target": "b"}]}'
    assert [*map(arcs, advised(saved(d3, "a.json")))] == ["a>b"]
    assert [*map(arcs, advised(saved("digraph { a -> b }", "a.txt")))] == ["a>b"]


def test_a_graphml_default_is_the_weight(saved):
    text = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
        <key id="w" for="edge" attr.name="weight" attr.type="double"><default>0.25</default></key>
        <graph edgedefault="directed"><node id="a"/><node id="b"/><edge source="a" target="b"/>
        </graph></graphml>"""
    assert gs.read_matrix(saved(text, "a.graphml")).values.tolist() == [[0, 0.25], [0, 0]]


def test_spreadsheets_and_arrays(tmp_path):
    frame, path = pd.DataFrame(0.5 * CHAIN, [*"abc"], [*"abc"]), tmp_path / "a.xlsx"
    frame.to_excel(path, startrow=2, startcol=1)
    assert gs.read_matrix(path).to_pandas().equals(frame)
    pd.DataFrame({"To": ["NA", 7], "From": ["a, b", "NA"]}).to_excel(path, index=False)
    assert arcs(gs.read_graph(path)) == arcs(gs.read_graph(path, columns=(1, 0))) == "NA>7 a, b>NA"
    with pd.ExcelWriter(path) as book:
        frame.to_excel(book, sheet_name="truth")
        frame.to_excel(book, sheet_name="estimate")
    with pytest.raises(ValueError, match="sheets 'truth', 'estimate'"):
        gs.read_graph(path)
    np.savez_compressed(tmp_path / "a.npz", W=CHAIN)
    assert arcs(gs.read_graph(tmp_path / "a.npz")) == "0>1 1>2"
    np.savez(tmp_path / "a.npz", W=CHAIN, B=CHAIN)
    with pytest.raises(ValueError, match="the arrays W, B"):
        gs.read_graph(tmp_path / "a.npz")


@pytest.mark.parametrize(("suffix", "library"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_compressed_files(saved, monkeypatch, suffix, library):
    assert (
        arcs(gs.read_graph(saved(library.compress(b"a,b\r\nb,c"), f"a.csv.{suffix}"))) == "a>b b>c"
    )
    packed = library.compress(b"a pp b\n" * 1000)
    assert arcs(gs.read_graph(saved(packed, f"a.sif.{suffix}"))) == "a>b"
    with pytest.raises(ValueError, match="cannot be unpacked"):
        gs.read_graph(saved(packed[:-9], f"a.sif.{suffix}"))
    monkeypatch.setattr("graphscore._inputs.files.opening.MAX_UNPACKED_BYTES", 6999)
    with pytest.raises(MemoryError, match="unpacked, it is past the limit"):
        gs.read_graph(saved(packed, f"a.sif.{suffix}"))


def test_a_threshold_cuts_the_estimate_alone(saved, capsys):
    truth, weights = 0.1 * CHAIN, np.array([[0, 0.8, 0.3], [0.1, 0, -0.5], [0, 0, 0]], np.float32)
    triples = [(a, b, weights[a, b]) for a, b in np.argwhere(weights).tolist()]
    forms = [weights, sp.csr_array(weights), pd.DataFrame(weights), triples]
    for estimate in forms:
        assert gs.shd(truth, estimate) == 2
        assert (
            gs.shd(truth, estimate, threshold=0.3)
            == gs.sid(truth, estimate, threshold=0.3).count
            == 0
        )
        assert gs.compare_graphs(truth, estimate, threshold=0.6).missing == 1
        assert len(gs.edge_diff(truth, estimate, threshold=0.3)) == 2
    for estimates in (
        forms,
        iter(forms),
        np.array([weights] * 4),
        [weights, weights.astype(int) + CHAIN] * 2,
    ):
        assert gs.compare_graphs_many(truth, estimates, threshold=0.3)["shd"].tolist() == [0] * 4
    with pytest.raises(ValueError, match="estimate has no weights"):
        gs.shd(truth, gs.Graph(weights), threshold=0.3)
    paths = saved("a,b,0.1\n", "truth.csv"), saved("n,p,q,w\n1,a,b,0.5\n2,b,a,0.2\n")
    options = ["--threshold", "0.3", "--estimate-columns", "p,q,w", "--format", "json"]
    assert main(["graphs", *map(str, paths), *options]) == 0
    assert json.loads(capsys.readouterr().out)[0]["shd"] == 0


def test_row_names_that_r_gives_no_title_are_no_nodes(tmp_path):
    path = tmp_path / "edges.txt"
    path.write_text('"from" "to"\n"e1" "a" "b"\n"e2" "b" "c"\n')
    assert gs.shd([("a", "b"), ("b", "c")], gs.read_graph(path)) == 0
    path.write_text('"row" "col"\n"a" 1 3\n"b" 2 3\n"c" 3 4\n')
    assert gs.shd([(1, 3), (2, 3), (3, 4)], gs.read_graph(path)) == 0
    path.write_text('"from" "to"\n"e1" "a" "x"\n"e2" "b" "y"\n')
    with pytest.raises(ValueError, match=r"columns=\(1, 2\)"):
        gs.read_graph(path)
    assert gs.shd([("a", "x"), ("b", "y")], gs.read_graph(path, columns=(1, 2))) == 0


@pytest.mark.parametrize(
    "rows", [[(10, 20), (20, 30)], [(0, 2, 0.5), (1, 2, 0.8), (2, 3, 0.1), (3, 4, 0.2)]]
)
def test_the_header_that_pandas_makes_up_is_no_edge(tmp_path, rows):
    path = tmp_path / "edges.csv"
    pd.DataFrame(rows).to_csv(path, index=False)
    with pytest.raises(ValueError, match="header=True"):
        gs.read_graph(path)
    assert gs.shd(rows, gs.read_graph(path, header=True)) == 0


def test_a_corner_gives_the_direction_and_an_adjacency_list_has_no_title(tmp_path):
    path = tmp_path / "graph.txt"
    path.write_text("to\\from,a,b,c\na,0,1,0\nb,0,0,1\nc,0,0,0\n")
    assert gs.shd([("c", "b"), ("b", "a")], gs.read_graph(path)) == 0
    path.write_text("a b c d\nb c\nc d\n")
    with pytest.raises(ValueError, match="line 1"):
        gs.read_graph(path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a -> b;/b -> c;", "a>b b>c"),
        ("a->b/c<-b/c--d", "a>b b>c c-d"),
        ("x 1 -> x 2/x 2 -> x 3", "x 1>x 2 x 2>x 3"),
        ("a -> b 0.5/b -> c 0", "a>b"),
        ("  a b c/[1,] 0 1 0/[2,] 0 0 1/[3,] 0 0 0", "a>b b>c"),
        ('     from to/[1,] "A" "B"/[2,] "B" "C"', "A>B B>C"),
        ("#a,b,c/0,1,0/0,0,1/0,0,0", "a>b b>c"),
        ("from,to,weight/a,b,90%/b,c,0%", "a>b"),
        ('from,to,weight/a,b,"1,234"/b,c,999', "a>b b>c"),
        (",a,b,c/a,,1,/b,,,1/c,,,", "a>b b>c"),
        (",a,b,c/a,-,1,0/b,0,-,1/c,0,0,-", "a>b b>c"),
        ("from,to/a,NA/NA,b", "NA>b a>NA"),
    ],
)
def test_text_as_people_type_it_and_r_prints_it(tmp_path, text, expected):
    (path := tmp_path / "graph.txt").write_text(text.replace("/", "\n"))
    assert arcs(gs.read_graph(path)) == expected


@pytest.mark.parametrize(
    ("text", "odd"),
    [
        ('"from","to"\n"a","b"\n"b",NA', "NA"),
        ("from,to\na,b\nb,#N/A", "#N/A"),
        ("from,to\n1,2\n2,NaN", "NaN"),
        ("from,to\na,b\n#b,a", "#b"),
        ("child,parents\nb,a\na,c;d", "c;d"),
        ("from,to\na,b\na|b,a", "a|b"),
    ],
)
def test_names_that_may_be_mistakes_need_nodes(tmp_path, text, odd):
    (path := tmp_path / "graph.csv").write_text(text)
    with pytest.raises(ValueError, match="nodes=") as refused:
        gs.read_graph(path)
    assert repr(odd) in str(refused.value)
    assert len(gs.read_graph(path, ["a", "b", "1", "2", odd]).edges()) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('from,to,weight/a,b,"1,234"/b,c,999', "set off thousands"),
        ("lhs,op,rhs,est/y,~,x,0.5/z,~,y,0.2", "lavaan"),
        ("0,1,2/0,1,0.5/1,2,0.8/0,2,0.3", "a matrix or a list of edges"),
        (",index,a,b/0,a,0,1/1,b,0,0", "rows are named in column 'index'"),
        (",a,b,c/a,0,,0/b,0,0,1/c,0,0,0", "line 2: field 3 is empty"),
    ],
)
def test_tables_of_numbers_with_two_readings_name_the_cause(tmp_path, text, cause):
    (path := tmp_path / "scores.csv").write_text(text.replace("/", "\n"))
    with pytest.raises(ValueError, match=cause):
        gs.read_matrix(path)


@pytest.mark.parametrize(
    ("first", "second", "mark"),
    [
        ({"edge_type": "o->"}, {"edge_type": "-->"}, "o->"),
        ({"type": "undirected"}, {}, "---"),
        ({"directed": False}, {"directed": True}, "---"),
        ({"dir": "both"}, {"color": "red"}, "<->"),
        ({"type": "activates"}, {"type": "inhibits"}, "-->"),
    ],
)
def test_attributes_that_hold_marks_are_obeyed_in_every_form(tmp_path, first, second, mark):
    edges = [("a", "b", first), ("b", "c", second)]
    graph, expected = nx.DiGraph(edges), [("a", mark, "b"), ("b", "-->", "c")]
    nx.write_graphml(graph, tmp_path / "graph.graphml")
    nx.write_edgelist(graph, tmp_path / "graph.txt")
    for form in edges, graph, nx.MultiDiGraph(graph), *map(gs.read_graph, tmp_path.iterdir()):
        assert gs.Graph(form).edges() == expected


@pytest.mark.parametrize(
    "text",
    [
        "a,b,c/a,,1,0/b,0,,1/c,0,0,",
        "a,b,c/a,,1,/b,,,1/c,,,",
        "#/a,0,1,0/b,0,0,1/c,0,0,0",
        "Results of the third run/#/a b c d e/0 1 0 0 0/0 0 1 0 0" + "/0 0 0 0 0" * 3,
        "Results of the third run//a b c d e/0 1 0 0 0/0 0 1 0 0" + "/0 0 0 0 0" * 3,
    ],
)
def test_labels_are_found_among_blank_cells_titles_and_empty_comments(saved, text):
    assert arcs(gs.read_graph(saved(text.replace("/", "\n")))) == "a>b b>c"


def test_deeply_nested_dot_is_refused_before_it_is_parsed(saved):
    text = 'digraph { a [label="{{{{{{{{{"]; /* {{{{{{{{{ */ %s a -> b %s }'
    assert arcs(gs.read_graph(saved(text % ("{" * 3, "}" * 3), "a.dot"))) == "a>b"
    with pytest.raises(MemoryError, match="nested past the limit of 8"):
        gs.read_graph(saved(text % ("{" * 40, "}" * 40), "a.dot"))
