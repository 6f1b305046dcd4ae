"""Awkward and broken input, for every public function: the right value or a clear error."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse as sp

from .registry import FUNCTIONS, MEASURES, assert_same, inputs

every_function = pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)


def unaligned(matrix, _):
    cells = np.zeros(matrix.size * 8 + 1, np.uint8)[1:].view(np.float64).reshape(matrix.shape)
    cells[:] = matrix
    return cells


def odd_strides(matrix, _):
    records = np.zeros(matrix.shape, [("cell", "i4"), ("padding", "i1")])
    records["cell"] = matrix
    return records["cell"]


def read_only(matrix, _):
    return np.frombuffer(matrix.tobytes(), matrix.dtype).reshape(matrix.shape)


def mapped(matrix, folder):
    path = folder / f"{len(list(folder.iterdir()))}.npy"
    np.save(path, matrix)
    return np.load(path, mmap_mode="r")


def untidy_coo(matrix, _):
    """Each value in three parts, in reverse order, with parts that cancel and a stored zero."""
    rows, columns = np.nonzero(matrix)
    values = matrix[rows, columns]
    parts = (
        np.r_[3 * values, -values, -values, 5, -5, 0],
        np.r_[rows, rows, rows, 0, 0, 1],
        np.r_[columns, columns, columns, 1, 1, 0],
    )
    return sp.coo_array((parts[0][::-1], (parts[1][::-1], parts[2][::-1])), shape=matrix.shape)


def untidy_csr(matrix, _):
    entries = untidy_coo(matrix, _)
    order = np.argsort(entries.row, kind="stable")
    starts = np.r_[0, np.bincount(entries.row, minlength=len(matrix)).cumsum()]
    return sp.csr_array(
        (entries.data[order], entries.col[order].astype(np.int64), starts), shape=matrix.shape
    )


AWKWARD = {
    "unaligned": unaligned,
    "odd strides": odd_strides,
    "byte-swapped": lambda matrix, _: matrix.astype(np.dtype("f8").newbyteorder()),
    "byte-swapped integers": lambda matrix, _: matrix.astype(np.dtype("i2").newbyteorder()),
    "read-only": read_only,
    "negative strides": lambda matrix, _: matrix[::-1, ::-1].copy()[::-1, ::-1],
    "negative and Fortran": lambda matrix, _: np.asfortranarray(matrix[::-1])[::-1],
    "memory-mapped": mapped,
    "nothing masked": lambda matrix, _: np.ma.array(matrix, mask=False),
    "float16": lambda matrix, _: matrix.astype(np.float16),
    "long double": lambda matrix, _: matrix.astype(np.longdouble),
    "negative zeros": lambda matrix, _: np.where(matrix, matrix, -0.0),
    "np.matrix": lambda matrix, _: matrix.view(np.matrix),
    "untidy COO": untidy_coo,
    "untidy CSR": untidy_csr,
}


def contents(matrix):
    parts = (
        [getattr(matrix, name, None) for name in ("data", "indices", "indptr")]
        if sp.issparse(matrix)
        else [matrix]
    )
    return [np.asarray(part).tobytes() for part in parts if part is not None]


@every_function
@pytest.mark.parametrize("size", [5, 67])
def test_awkward_arrays_give_the_same_value_and_are_not_changed(rng, tmp_path, function, size):
    pair = inputs(rng, function, size)
    expected = function.call(*pair)
    for name, form in AWKWARD.items():
        given = [form(matrix, tmp_path) for matrix in pair]
        before = [contents(matrix) for matrix in given]
        assert_same(function.call(*given), expected)
        assert [contents(matrix) for matrix in given] == before, name


@every_function
def test_odd_bools_and_broadcast_arrays(rng, function):
    pair = [np.eye(9, dtype=int)] * 2 if function.precision else inputs(rng, function, 9)
    expected = function.call(*pair)
    assert_same(
        function.call(
            *((matrix * rng.integers(2, 256, (9, 9))).astype("u1").view(bool) for matrix in pair)
        ),
        expected,
    )
    twice = (np.tile(np.nonzero(matrix), 2) for matrix in pair)
    assert_same(
        function.call(
            *(sp.coo_array((np.ones(len(ends[0]), bool), ends), shape=(9, 9)) for ends in twice)
        ),
        expected,
    )
    assert_same(
        function.call(pair[0], np.broadcast_to(0.0, (9, 9))),
        function.call(pair[0], np.zeros((9, 9))),
    )


@pytest.mark.parametrize("measure", MEASURES.values(), ids=MEASURES)
@pytest.mark.parametrize("size", [0, 1])
@pytest.mark.parametrize("form", [np.array, sp.csr_array])
def test_graphs_with_no_pairs_have_no_errors(measure, size, form):
    matrix = form(np.eye(size) * measure.precision)
    found = measure.call(matrix, matrix)
    if isinstance(found, dict):
        assert all(found[key] == 0 or np.isnan(found[key]) for key in measure.perfect)
    else:
        assert found == measure.perfect or measure is MEASURES["cdt.precision_recall"]


def with_cell(matrix, value):
    matrix = matrix.astype(float)
    matrix[3, 1] = value
    return matrix


def corrupt(form, part, value):
    def make(matrix):
        matrix = form(matrix)
        getattr(matrix, part)[1] = value
        return matrix

    return make


BROKEN = {
    "NaN": (lambda matrix: with_cell(matrix, np.nan), ValueError, r"\[3, 1\] is NaN"),
    "infinity": (
        lambda matrix: np.asfortranarray(with_cell(matrix, -np.inf), "f4"),
        ValueError,
        r"\[3, 1\] is -inf",
    ),
    "sparse NaN": (
        lambda matrix: sp.csc_array(with_cell(matrix, np.nan)),
        ValueError,
        r"\[3, 1\] is NaN",
    ),
    "masked": (
        lambda matrix: np.ma.masked_invalid(with_cell(matrix, np.nan)),
        ValueError,
        r"\[3, 1\] is masked",
    ),
    "not square": (lambda matrix: matrix[:4], ValueError, r"shape \(4, 5\)"),
    "sparse, not square": (lambda matrix: sp.csr_array(matrix[:4]), ValueError, r"shape \(4, 5\)"),
    "a vector": (lambda matrix: matrix[0], ValueError, r"shape \(5,\)"),
    "ragged": (lambda matrix: [*matrix[:4].tolist(), [0]], ValueError, "different lengths"),
    "text": (lambda matrix: matrix.astype(str), TypeError, "must be numeric"),
    "complex": (lambda matrix: matrix * 1j, TypeError, "must be numeric"),
    "objects": (lambda matrix: matrix.astype(object), TypeError, "must be numeric"),
    "None": (lambda _: None, TypeError, "cannot be a NoneType"),
    "index too large": (corrupt(sp.csr_array, "indices", 5), ValueError, "index 5 is out of range"),
    "negative index": (corrupt(sp.coo_array, "row", -1), ValueError, "index -1 is out of range"),
    "indptr": (corrupt(sp.csc_array, "indptr", 10**6), ValueError, "indptr must"),
    "too large": (
        lambda _: np.broadcast_to(np.float16(0), (10**6, 10**6)),
        MemoryError,
        "past the limit of 100000",
    ),
    "sparse, too large": (
        lambda _: sp.coo_array((10**12, 10**12)),
        MemoryError,
        "past the limit of 100000000",
    ),
}


@every_function
def test_broken_input_gets_a_clear_error(rng, function):
    truth, estimate = inputs(rng, function, 5)
    for make, error, message in BROKEN.values():
        for pair in (make(truth), estimate), (truth, make(estimate)):
            if pair[1] is None and function.is_batch:
                assert np.isnan(function.call(*pair)["shd" if not function.precision else "kl"])
                continue
            with pytest.raises(error, match=message):
                function.call(*pair)


@pytest.mark.parametrize("measure", MEASURES.values(), ids=MEASURES)
@pytest.mark.parametrize("form", [np.array, sp.csr_array])
def test_sizes_must_agree(rng, measure, form):
    with pytest.raises(ValueError, match=r"has [56] nodes but \w+ has [56]"):
        measure.call(inputs(rng, measure, 5)[0], form(inputs(rng, measure, 6)[0]))


@every_function
def test_calls_from_many_threads(rng, function):
    pair = inputs(rng, function, 400)
    expected = function.call(*pair)
    with ThreadPoolExecutor(8) as pool:
        for found in pool.map(lambda _: function.call(*pair), range(16)):
            assert_same(found, expected)
