"""One thread's walk through parts of the search tree."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.incidence import Incidence
from fca.kernels.covers import SCRATCH_PER_COLUMN
from fca.kernels.search import CONCEPT, FINISHED, NEEDS_ROOM, Output, Problem, search
from fca.kernels.tables import STATE, TABLE, Workspace

BATCH_SIZE = 1 << 15
FIRST_ROOM = 1 << 17


class Job(NamedTuple):
    rows: Incidence
    min_support: int  # at least 1: the search never meets an empty extent
    keys: NDArray[np.int64]
    with_edges: bool = False
    bottom_is_empty: bool = False
    spare: int = 0  # so many concepts may be dropped later, and do not count towards a limit


class Task(NamedTuple):
    """The subtrees of children `start` to `stop` of the concept that `path` leads to from the top.

    A task names its work and holds none of it, so any walker of the same job can take it.
    """

    path: tuple[int, ...]
    start: int
    stop: int

    @property
    def order(self) -> tuple[int, ...]:
        """Sorts tasks into the order in which a single walker would meet them."""
        return (*self.path, self.start)


class Walker:
    """Making a walker visits the top concept; `batch` then holds it, and `whole` what is below."""

    def __init__(self, job: Job) -> None:
        self._problem = Problem(job.rows.starts, job.rows.items, job.keys)
        self._work = _workspace(job.rows)
        self._output = Output(
            np.empty(BATCH_SIZE, CONCEPT),
            np.empty(2 * BATCH_SIZE + job.rows.width, np.int32),
            np.empty(8 * BATCH_SIZE * job.with_edges + job.rows.width + 1, np.int64),
        )
        self._state = np.zeros(1, STATE)
        self._state["min_support"] = job.min_support
        self._state["with_edges"] = job.with_edges
        self._state["bottom_is_empty"] = job.bottom_is_empty
        self._state["bottom_hash"] = np.bitwise_xor.reduce(job.keys)
        self._filled = self._state[["concepts", "gains", "edges"]]
        self.allow(BATCH_SIZE)
        self._visit_one()
        self.whole = Task((), 0, int(self._work.tables["open"][1]))

    def take(self, task: Task) -> None:
        """Rebuild the tables on the way down to `task`."""
        for depth, child in enumerate(task.path, 1):
            self._aim(depth, child, child + 1)
            self._visit_one()
        self._aim(len(task.path) + 1, task.start, task.stop)

    def allow(self, concepts: int) -> None:
        """Let `advance` find this many concepts, 1 or more. Any thread may call this."""
        self._state["allowance"] = concepts

    def advance(self) -> bool:
        """Find the next batch, and say whether it finished the task."""
        return self._fill(self._output)

    @property
    def found(self) -> int:
        """The size of the batch so far."""
        return int(self._state["concepts"][0])

    def batch(self) -> Output:
        concepts, gains, edges = self._filled.item()
        full = self._output
        return Output(
            full.concepts[:concepts].copy(), full.gains[:gains].copy(), full.edges[:edges].copy()
        )

    def top_covers(self) -> NDArray[np.int64]:
        """One new attribute for each lower cover of the top, from a new walker with edges."""
        members = self._work.members[: self._state["members"][0]]
        columns = members[np.unique(members >> 32, return_index=True)[1]] & 0xFFFFFFFF
        return self._work.cells[self._work.tables["headers"][1] + columns] & 0xFFFFFFFF

    def split(self) -> Task | None:
        """Give up the later half of the children that are left nearest the top."""
        tables = self._work.tables[1 : self._state["depth"][0] + 1]
        path: list[int] = []
        for depth, (child, stop) in enumerate(tables[["child", "stop"]].tolist()):
            # The deepest table has no child under way, so it must keep one to make progress.
            middle = (child + stop + (depth == len(tables) - 1)) // 2
            if middle < stop:
                tables["stop"][depth] = middle
                return Task(tuple(path), middle, stop)
            path.append(child - 1)
        return None

    def give_up(self) -> list[Task]:
        """All that is left, in several tasks where it can be divided."""
        tasks = [*iter(self.split, None)]
        if (depth := self._state["depth"][0]) > 0:
            *path, kept = self._work.tables["child"][1 : depth + 1].tolist()
            tasks.append(Task(tuple(child - 1 for child in path), kept, kept + 1))
        return tasks

    def _aim(self, depth: int, start: int, stop: int) -> None:
        self._state["depth"] = depth
        self._work.tables["child"][depth] = start
        self._work.tables["stop"][depth] = stop

    def _visit_one(self) -> None:
        self._fill(self._output._replace(concepts=self._output.concepts[:1]))

    def _fill(self, output: Output) -> bool:
        self._filled[0] = 0, 0, 0
        while (outcome := search(self._problem, self._work, self._state, output)) == NEEDS_ROOM:
            work, depth = self._work, self._state["depth"][0]
            parent, child = work.tables[depth], work.tables[depth + 1]
            self._work = work._replace(
                cells=_grown(work.cells, parent["cells_end"], child["cells_end"]),
                lists=_grown(work.lists, parent["lists_end"], child["lists_end"]),
            )
        return outcome == FINISHED


def _workspace(rows: Incidence) -> Workspace:
    """A stack whose first table is the context, with one more column that holds every object.

    That column's child is the top concept.
    """
    objects, attributes = len(rows), rows.width
    tables = np.zeros(min(objects, attributes) + 3, TABLE)
    cells = np.empty(attributes + 2 + FIRST_ROOM, np.int64)
    lists = np.empty(objects + FIRST_ROOM, np.int32)
    cells[:attributes] = np.arange(attributes)
    cells[attributes : attributes + 2] = objects << 32, 0
    lists[:objects] = np.arange(objects)
    fields = ["child", "stop", "column_starts", "cells_end", "lists_end"]
    tables[fields][0] = attributes, attributes + 1, 1, attributes + 2, objects
    tallies, members = np.zeros(attributes + 1, np.int32), np.empty(attributes + 1, np.int64)
    picks = np.empty(SCRATCH_PER_COLUMN * (attributes + 1), np.int64)
    return Workspace(tables, cells, lists, tallies, picks, members)


def _grown(array: NDArray[Any], used: int, needed: int) -> NDArray[Any]:
    if needed <= len(array):
        return array
    larger = np.empty(4 * needed, array.dtype)  # pages cost nothing until they are written
    larger[:used] = array[:used]
    return larger
