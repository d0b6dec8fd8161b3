"""Counting concepts on an executor, whose workers may be other processes or machines.

They cannot be interrupted as threads can. So a worker counts for a short turn and hands back what
is left. A turn changes nothing outside itself, and may be run again if its worker is lost.
"""

import time
from concurrent.futures import FIRST_COMPLETED, Executor, wait

from fca.engine.options import Effort
from fca.engine.team import too_many_concepts
from fca.engine.walker import Job, Task, Walker

TURN_SECONDS = 0.5
_BATCH = 2048


def count_on(executor: Executor, job: Job, effort: Effort) -> int:
    """Keep up to `effort.n_jobs` turns going, or as many as there are cores here."""
    found, most_turns = int(job.bottom_is_empty), max(effort.n_jobs or 1, effort.threads)
    turns = set()
    if len(job.rows) >= job.min_support:
        found += 1
        turns.add(executor.submit(take_turn, job, [Walker(job).whole], TURN_SECONDS))
    try:
        while turns and found <= effort.limit:
            ended, turns = wait(turns, return_when=FIRST_COMPLETED)
            for turn in ended:
                counted, left = turn.result()
                found += counted
                ways = min(len(left), max(most_turns - len(turns), 1))
                for way in range(ways):
                    turns.add(executor.submit(take_turn, job, left[way::ways], TURN_SECONDS))
            effort.progress("Counting concepts", found, None)
    finally:
        for turn in turns:
            turn.cancel()
    if found > effort.limit:
        raise too_many_concepts(effort.limit)
    return found


def take_turn(job: Job, tasks: list[Task], seconds: float) -> tuple[int, list[Task]]:
    """Count within `tasks` for about this long; return the count and the tasks that are left."""
    walker, found = Walker(job), 0
    deadline = time.monotonic() + seconds
    for number, task in enumerate(tasks):
        walker.take(task)
        walker.allow(_BATCH)
        finished = False
        while not finished:
            finished = walker.advance()
            found += walker.found
            if time.monotonic() > deadline:
                return found, [*walker.give_up(), *tasks[number + 1 :]]
    return found, []
