import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from fca import Context, InputError

DIAGONAL = [[True, False], [False, True]]


@pytest.mark.parametrize(
    "table",
    [
        np.eye(2),
        [[1, np.nan], [0, 1]],
        [["X", np.nan], [0, 1]],
        [["x", None], ["", "yes"]],
        np.array([["X", "."], [".", "X"]]),
        np.ma.masked_array(np.ones((2, 2)), 1 - np.eye(2)),
        pd.DataFrame([["X", np.nan], [0, 1]]),
        pd.DataFrame([[True, pd.NA], [False, True]], dtype="boolean"),
        pd.DataFrame([[1, pd.NA], [0, 1]], dtype="Int64"),
        pd.DataFrame([["X", None], [None, "X"]], dtype="category"),
        sparse.eye_array(2),
        sparse.csr_matrix(([1, 0, 1], [0, 1, 1], [0, 2, 3])),
    ],
)
def test_crosses_in_memory(table):
    context = Context(table)
    assert context.to_array().tolist() == DIAGONAL
    assert (context.crosses, len(context.lattice())) == (2, 4)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([[0, 1], [2, 0]], r"2 at \[1, 0\]"),
        ([[0.5]], "0.5 at"),
        ([["X", "blue"]], "Column 1"),
        (sparse.csr_array([[0, 3]]), "holds 3"),
        ([[1], [1, 0]], "differ in length"),
        ({"a": [1], "b": [1, 0]}, "differ in length"),
        ({"a": [[1], [1, 0]]}, "not a list of values"),
        ([1, 0], "2 dimensions"),
        ("animals.cxt", "Context.read"),
    ],
)
def test_anything_else_is_refused(table, message):
    with pytest.raises(InputError, match=message):
        Context(table)


def test_a_many_valued_frame_is_scaled():
    context = Context(pd.DataFrame({"eye colour": ["blue", "brown", None]}, index=list("ghi")))
    assert context == Context([*DIAGONAL, [0, 0]], "ghi", ["eye colour=blue", "eye colour=brown"])


@pytest.mark.parametrize("shape", [(0, 0), (0, 2), (2, 0), (5, 70)])
def test_to_and_from_frames_and_matrices(shape):
    crosses = np.random.default_rng(0).random(shape) < 0.5
    context = Context(crosses, [f" {n}" for n in range(shape[0])], ["same"] * shape[1])
    assert Context(context.to_dataframe()) == context
    assert np.array_equal(context.to_sparse().toarray(), crosses)
    assert Context(context.to_sparse(), context.objects, context.attributes) == context


@pytest.mark.parametrize(
    ("values", "attributes"),
    [
        (np.array([0.1, 0.3], np.float32), ["c=0.1", "c=0.3"]),
        ([2**60, 2**60 + 1], [f"c={2**60}", f"c={2**60 + 1}"]),
        (pd.Categorical(["hi", "lo"], ["lo", "mid", "hi"], True), ["c>=lo", "c>=mid", "c>=hi"]),
        (pd.to_datetime(["2020-01-02", None]), ["c=2020-01-02 00:00:00"]),
    ],
)
def test_a_frames_types_keep_their_meaning(values, attributes):
    assert list(Context(pd.DataFrame({"c": values})).attributes) == attributes


def test_a_frame_that_only_numbers_its_rows_is_named_by_its_column_of_names():
    frame = pd.DataFrame({"name": ["g", "h"], "a": [1, 0], "b": [0, 1]})
    assert Context(frame) == Context(DIAGONAL, "gh", "ab")
