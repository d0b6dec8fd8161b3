import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fca.families import from_lists
from fca.listing.spelling import Field, Pool, spell_rows

texts = st.text(max_size=4)


@given(st.lists(texts, min_size=1, max_size=6), texts, texts, st.none() | texts, st.data())
def test_rows_are_spelled_as_by_joining(names, before, after, if_empty, data):
    members = st.lists(st.integers(0, len(names) - 1), max_size=5)
    rows = data.draw(st.lists(st.tuples(members, st.floats().map(abs)), max_size=8))
    sets = from_lists([np.array(row, np.int32) for row, _ in rows], len(names))
    fields = [
        Field(Pool.of(names), sets, before, after, if_empty),
        Field.of_numbers(np.array([number for _, number in rows]), repr, "|"),
    ]

    def joined(row):
        if not row and if_empty is not None:
            return if_empty
        return before + ", ".join(names[each] for each in row) + after

    assert spell_rows(fields, "\n") == "".join(f"{joined(row)}|{n!r}\n" for row, n in rows)


def test_a_name_typed_in_another_encoding_is_escaped():
    assert (
        spell_rows([Field(Pool.of(["caf\udce9"]), from_lists([np.zeros(1, np.int32)], 1))])
        == r"caf\udce9"
    )
