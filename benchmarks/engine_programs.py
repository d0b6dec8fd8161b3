"""Time one Python program on one input, in a process of its own: PROGRAM FILE SUPPORT THREADS.

Prints the best seconds, the concepts and, for a lattice, the edges. Our time includes reading the
file; a peer gets its input ready-made.
"""

import sys
import time
from pathlib import Path

REPEAT_SECONDS, MOST_RUNS = 0.5, 7


def our_concepts(path, support, threads):
    import fca

    def run(support=support):
        return (len(fca.Context.read(path).concepts(support, threads)),)

    run(1.0)  # loads the kernels
    return run


def our_lattice(path, support, threads):
    import fca

    def run(support=support):
        lattice = fca.Context.read(path).lattice(support, threads)
        return len(lattice), len(lattice.edges)

    run(1.0)
    return run


def rows_of(path):
    return [list(map(int, line.split())) for line in path.read_text().splitlines()]


def table_of(path):
    rows = list(map(set, rows_of(path)))
    attributes = sorted(set().union(*rows))
    return [[attribute in row for attribute in attributes] for row in rows]


def pyfim(algorithm):
    def prepare(path, support, _):
        import fim

        rows, mine = rows_of(path), getattr(fim, algorithm)
        options = {"target": "c", "supp": -max(support, 1), "zmin": 0, "report": "#"}
        return lambda: (int(sum(dict(mine(rows, **options)).values())),)

    return prepare


def concepts(path, *_):
    import concepts

    table = table_of(path)
    names = [f"g{row}" for row in range(len(table))], [f"m{n}" for n in range(len(table[0]))]

    def run():
        lattice = concepts.Context(*names, table).lattice
        return len(lattice), sum(len(concept.lower_neighbors) for concept in lattice)

    return run


def fcapy(path, *_):
    from fcapy.context import FormalContext
    from fcapy.lattice import ConceptLattice

    table = table_of(path)

    def run():
        lattice = ConceptLattice.from_context(FormalContext(table))
        return len(lattice), sum(map(len, lattice.children_dict.values()))

    return run


PROGRAMS = {
    "our-concepts": our_concepts,
    "our-lattice": our_lattice,
    "pyfim-fpgrowth": pyfim("fpgrowth"),
    "pyfim-eclat": pyfim("eclat"),
    "concepts": concepts,
    "FCApy": fcapy,
}

if __name__ == "__main__":
    program, file, *numbers = sys.argv[1:]
    run = PROGRAMS[program](Path(file), *map(int, numbers))
    times = []
    while len(times) < MOST_RUNS and sum(times) < REPEAT_SECONDS:
        start = time.perf_counter()
        counts = run()
        times.append(time.perf_counter() - start)
    print(min(times), *counts)
