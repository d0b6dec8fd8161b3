import csv

import fca


def test_counts_of_the_benchmark_contexts(shared_data):
    folder = shared_data / "contexts" / "benchmark"
    rows = list(csv.DictReader((folder / "expected.csv").read_text().splitlines()))
    assert rows
    for row in rows:
        context, support = fca.Context.read(folder / row["file"]), int(row["min_support"])
        assert context.shape == (int(row["objects"]), int(row["attributes"])), row
        assert context.count_concepts(support) == int(row["concepts"]), row
        if row["edges"]:
            lattice = context.lattice(support)
            assert len(lattice) == int(row["concepts"]), row
            assert len(lattice.edges) == int(row["edges"]), row
