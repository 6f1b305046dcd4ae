"""Memory, forks and Ctrl-C, each in a process of its own."""

import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses /proc, rlimits and signals")

SET_UP = """
import os, resource, signal, sys, threading
import numpy as np, scipy.sparse as sp, graphscore as gs
from graphscore.compat import cdt, notears
from tests import families
rng = np.random.default_rng(0)

def status(name):
    return 1024 * int(open("/proc/self/status").read().split(name + ":")[1].split()[0])

def peak(call):
    __import__("ctypes").CDLL(None).malloc_trim(0)
    open("/proc/self/clear_refs", "w").write("5")
    before = status("VmRSS")
    call()
    return status("VmHWM") - before
"""


@pytest.mark.parametrize(
    ("make", "call", "most_bytes"),
    [
        ("families.dag_pair(rng, 4000, 8000)", "cdt.SHD(a, b), gs.compare_graphs(a, b)", 4000**2),
        (
            "families.dag_pair(rng, 4000, 4 * 10**6)",
            "notears.count_accuracy(a.T, b), gs.compare_graphs(a, b)",
            4000**2,
        ),
        (
            "families.sparse_dag_pair(rng, 10**6, 5 * 10**6)",
            "gs.compare_graphs(a, b, level='cpdag')",
            8e8,
        ),
        ("families.sparse_precision_pair(rng, 'grid', 20_000)", "gs.compare_precision(a, b)", 2e8),
        (
            "families.sparse_precision_pair(rng, 'grid', 10**6)",
            "gs.compare_precision(a, b, measures=['edges', 'frobenius'])",
            8e8,
        ),
        (
            "families.precision_pair(rng, 'dense', 1500)",
            "gs.compare_precision(a, b.T)",
            4 * 8 * 1500**2,
        ),
        (
            "families.precision_pair(rng, 'blocks', 2000)",
            "gs.compare_precision(a, b)",
            4 * 8 * 2000**2,
        ),
        ("families.sparse_dag_pair(rng, 100_000, 60_000)", "gs.aid(a, b)", 1e8),
        (
            "[np.eye(size) for size in [10] * 4 + [700] * 150], None",
            "gs.compare_precision_many(iter(a), iter(a), measures=['kl'])",
            2.5e8,
        ),
        (
            "gs.Graph.from_edges(np.mgrid[:1000, 1000:2000].reshape(2, -1).T, range(200_000)), 0",
            "a.moral()",
            1.5e8,
        ),
        # The table has 35 counts of 2 bytes for each row.
        (
            "families.dag_pair(rng, 20, 40)",
            "gs.compare_graphs_many(a, (b for _ in range(10**6)))",
            120e6,
        ),
    ],
)
def test_memory_stays_within_its_bound(run_python, make, call, most_bytes):
    assert (
        int(
            run_python(
                f"{SET_UP}a, b = {make}\nprint(peak(lambda: ({call})))", RAYON_NUM_THREADS="2"
            )
        )
        < most_bytes
    )


@pytest.mark.parametrize(
    ("make", "call", "message"),
    [
        ("np.broadcast_to(0.0, (90_000, 90_000))", "gs.shd(a, a)", "more memory"),
        ("np.broadcast_to(np.float16(0), (90_000, 90_000))", "cdt.SHD(a, a)", "more memory"),
        ("np.broadcast_to(1.0, (12_000, 12_000))", "gs.compare_precision(a, a)", "measures="),
        ("np.broadcast_to(1, (12_000, 12_000))", "gs.Graph(a).edges()", "more memory"),
        ("np.broadcast_to(1, (12_000, 12_000))", "gs.compare_graphs(a, a)", "more memory"),
        ("np.broadcast_to(1, (12_000, 12_000))", "gs.compare_ranking(a, a)", "more memory"),
        ("np.broadcast_to(0, (10**9, 3, 3))", "gs.compare_graphs_many(a[0], a)", ""),
        ("sp.coo_array((10**8, 10**8))", "gs.sid(a, a)", "more memory"),
        ("sp.coo_array((10**7, 10**7))", "gs.aid(a, a)", "more memory"),
        (
            "families.sparse_precision_pair(rng, 'random', 100_000)[0]",
            "gs.compare_precision(a, a)",
            "measures=",
        ),
        (
            "gs.Graph.from_edges([(leaf, 0) for leaf in range(1, 10**5)])",
            "a.moral()",
            "edges in the moral graph",
        ),
        ("gs.Graph.from_edges([(0, leaf) for leaf in range(1, 10**5)])", "a.to_pag(0)", "memory"),
        ("gs.Graph(sp.coo_array((10**6, 10**6)))", "a.to_adjacency()", "past the limit"),
    ],
)
def test_too_much_is_a_memory_error_not_an_abort(run_python, make, call, message):
    program = f"""{SET_UP}
a = {make}
resource.setrlimit(resource.RLIMIT_AS, (status("VmSize") + 700 * 2**20,) * 2)
try:
    {call}
except MemoryError as error:
    print("refused:", error)
"""
    printed = run_python(program, RAYON_NUM_THREADS="2")
    assert printed.startswith("refused:")
    assert message in printed


@pytest.mark.parametrize(
    ("make", "call"),
    [
        ("sp.eye_array(200_000, k=1)", "gs.aid(a, a)"),
        ("sp.eye_array(2_000_000, k=1)", "gs.sid(a, a.T)"),
        ("sp.eye_array(1_000_000, k=1)", "gs.sid_bounds(a, a.T)"),
        (
            "sp.eye_array(200_000, k=1)",
            "gs.compare_graphs_many(a, [0 * a, a], distances=['oset_aid'])",
        ),
        (
            "families.sparse_precision_pair(rng, 'grid', 400_000)",
            "gs.compare_precision_many(a[0], [a[1]] * 10**4, measures=['kl'])",
        ),
        (
            "families.precision_pair(rng, 'dense', 600)",
            "gs.compare_precision_many(a[0], [a[1]] * 10**6)",
        ),
        # Each latent node has two children that are far apart on a chain.
        (
            "gs.Graph.from_edges([(v, v + 1) for v in range(400_000)]"
            " + [(v, '<->', v + 200_000) for v in range(200_000)])",
            "a.to_mag()",
        ),
        ("gs.Graph(np.tri(5000, k=-1, dtype=bool))", "gs.shd(a, a, level='pag')"),
        ("gs.Graph(np.tri(4000, k=-1, dtype=bool))", "a.to_cpdag([[v] for v in range(4000)])"),
        ("np.eye(3)", "gs.compare_graphs_many(a, __import__('itertools').repeat(a))"),
    ],
)
def test_ctrl_c_stops_work_that_would_outlast_the_test(run_python, make, call):
    program = f"""{SET_UP}
a = {make}
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.7, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {call}
except KeyboardInterrupt:
    print("stopped", gs.sid(*[families.shaped_dag("chain", 2000)] * 2).count)
"""
    assert run_python(program) == "stopped 0"


@pytest.mark.parametrize("group", ["dense", "sparse", "others"])
def test_no_cap_on_memory_makes_a_public_function_abort(run_python, group):
    program = f"from tests import sweep; sweep.main({group!r})"
    # A fixed threshold keeps malloc from holding freed blocks, which a cap would not count.
    settings = {
        "RAYON_NUM_THREADS": "2",
        "MALLOC_MMAP_THRESHOLD_": "131072",
        "MALLOC_ARENA_MAX": "1",
    }
    assert run_python(program, **settings) == "refused some"


def test_a_picture_that_is_too_large_is_refused_before_its_edges_are_listed(run_python):
    program = f"""{SET_UP}
from graphscore import plot
a = np.broadcast_to(True, (15_000, 15_000))
def refuse():
    for draw in plot.diff_matrix, plot.diff_graph:
        try:
            draw(a, a)
        except ValueError as error:
            print("can be drawn" in str(error))
print(peak(refuse) < 2e8)
"""
    assert run_python(program).split() == ["True"] * 3


def test_the_bounds_of_a_long_path_are_refused_by_the_work_in_the_truth(run_python):
    program = f"""{SET_UP}
a = sp.eye_array(200_000, k=1)
print(gs.sid_bounds(0 * a, a + a.T))
try:
    gs.sid_bounds(a, a + a.T)
except gs.WorkLimitError as error:
    print(str(error)[:52])
"""
    assert run_python(program) == "(0, 0)\nestimate has an undirected component of 200000 nodes"


def test_a_forked_child_makes_its_own_pool(run_python):
    program = f"""{SET_UP}
a, b = (matrix.astype(float) for matrix in families.dag_pair(rng, 3000, 6000))
expected = gs.shd(a, b), gs.aid(a, b)
if os.fork() == 0:
    os._exit(int((gs.shd(a, b), gs.aid(a, b)) != expected))
print(os.wait()[1])
"""
    assert run_python(program, RAYON_NUM_THREADS="4") == "0"


@pytest.mark.parametrize(("rayon", "omp", "helpers"), [("3", "1", 2), ("", "1", 0), ("", "4,2", 3)])
def test_the_number_of_threads_follows_the_environment(run_python, rayon, omp, helpers):
    program = f"""{SET_UP}
a, before = np.zeros((3000, 3000)), len(os.listdir("/proc/self/task"))
gs.shd(a, a)
print(len(os.listdir("/proc/self/task")) - before)
"""
    assert int(run_python(program, RAYON_NUM_THREADS=rayon, OMP_NUM_THREADS=omp)) == helpers


def test_helper_threads_that_start_under_a_cap_never_abort(run_python):
    program = """
from tests.sweep import gs, outcome, rng
truth, scores = rng.random((1500, 1500)) < 0.01, rng.random((1500, 1500))
gs.compare_ranking([[0, 1], [0, 0]], [[0, 0.5], [0.2, 0]])
call = lambda: gs.compare_ranking(truth, scores)
print({outcome(call, spare << 10) for spare in range(6000, 16_000, 100)} - {0, 1})
"""
    assert run_python(program, RAYON_NUM_THREADS="2") == "set()"
