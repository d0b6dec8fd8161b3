"""The canonical basis: Close-by-One over the intents, with the implications found so far.

The tree and its lectic order are LinCbO's (R. Janostik, J. Konecny and P. Krajca, 2021). A frame
holds an intent and tries its *live* attributes from the last to the first. The intent plus one
attribute is closed under the implications; if that gains nothing earlier in the order, the result
is an intent or a pseudo-intent, and the rows tell which.

Where LinCbO keeps a counter for every implication, a frame keeps only what can still matter:

- Each live attribute has a *reach*: what it is known to imply together with the intent. It dies
  for every subtree that may not gain all of that.
- An implication is dropped once it has fired or its premise holds a dead attribute. The others
  wait under the first attribute that they lack, and become *active* when that is tried.
- Neighbouring rows that agree on the live attributes merge into their intersection.

Sets are `width` signed words. Frames lie one after the other in `cells`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import inline, kernel
from fca.kernels.machine import Pointer, at, lowest_bit
from fca.kernels.tables import Record, high, low, pair

FRAME = np.dtype(
    [
        (field, np.int64)
        for field in (
            "next",  # how many live attributes are still to be tried
            "seen",  # the implications from this one on were found below and are not yet active
            # Offsets into `cells`, in this order:
            "rows",  # each a set, then its weight
            "intent",  # and then the intent with the live attributes
            "live",
            "reaches",  # a set for each attribute
            "heads",  # for each attribute, the first link of those that wait for it, or 0
            "active",
            "end",
        )
    ]
)
STATE = np.dtype([(field, np.int64) for field in ("min_support", "depth", "intents", "found")])

FINISHED, PAUSED, NEEDS_CELLS, NEEDS_OUTPUT = range(4)
_WORK_PER_CALL = 1 << 24


class Search(NamedTuple):
    everything: NDArray[np.int64]
    attributes: int
    frames: NDArray[np.void]
    cells: NDArray[np.int64]
    found: NDArray[np.int64]
    """For each implication: the premise, its closure, and the support."""


class _Memory(NamedTuple):
    width: int
    cells: Pointer
    found: Pointer


@kernel
def advance(search: Search, states: NDArray[np.void], words: tuple[int, ...]) -> int:
    """Search for a while. `words` is empty, or as long as a set, which compiles that width in."""
    width, state, work = len(words) or len(search.everything), states[0], 0
    memory = _Memory(width, at(search.cells, 0), at(search.found, 0))
    while state.depth >= 0:
        frame, child = search.frames[state.depth], search.frames[state.depth + 1]
        if not frame.next:
            state.depth -= 1
            continue
        size = frame.end - frame.rows + state.found - frame.seen
        if frame.end + 3 * size + 4 * width > len(search.cells):
            return NEEDS_CELLS
        if (state.found + 1) * (2 * width + 1) > len(search.found):
            return NEEDS_OUTPUT
        if work > _WORK_PER_CALL:
            return PAUSED
        work += size - (frame.heads - frame.reaches) + 8 * width
        frame.next -= 1
        if _try_next(memory, frame, child, state, at(search.everything, 0)):
            state.intents += 1
            state.depth += _open(memory, frame, child, search.attributes, state)
            work += (search.attributes - frame.next) * width // 4
    return FINISHED


@inline
def _try_next(
    memory: _Memory, frame: Record, child: Record, state: Record, everything: Pointer
) -> bool:
    """Complete an attribute's reach; say whether it is the intent of a child of this frame."""
    width, cells, _ = memory
    attribute = cells[frame.live + frame.next]
    intent, allowed = at(cells, frame.intent), at(cells, frame.intent + width)
    reach = at(cells, frame.reaches + attribute * width)
    for implication in range(frame.seen, state.found):
        cells[frame.end] = implication
        frame.end += _within(_premise(memory, implication), allowed, width)
    frame.seen, older = state.found, frame.end
    _activate(memory, frame, attribute)

    frequent, is_child = True, False
    if _saturate(memory, frame, attribute):
        closure = at(_premise(memory, state.found), width)
        _copy(everything, closure, width)
        support = _select_rows(memory, frame, child, attribute, closure)
        frequent = support >= state.min_support
        if frequent:
            if not _within(closure, reach, width):
                _copy(reach, _premise(memory, state.found), width)
                closure[width] = support
                state.found += 1
                frame.seen += 1
                _copy(closure, reach, width)
            is_child = not _gains_before(reach, intent, attribute, width)
    if not (frequent and _within(reach, allowed, width)):
        allowed[attribute >> 6] &= ~(1 << (attribute & 63))
        frame.end = older
        return False
    return is_child


@inline
def _activate(memory: _Memory, frame: Record, attribute: int) -> None:
    """Fire or activate the implications that wait for `attribute`."""
    width, cells, _ = memory
    reach, allowed = at(cells, frame.reaches + attribute * width), at(cells, frame.intent + width)
    link, end = cells[frame.heads + attribute], frame.end
    while link:
        implication, link = low(cells[frame.heads + link]), high(cells[frame.heads + link])
        premise = _premise(memory, implication)
        if _within(premise, reach, width):
            _unite(at(premise, width), reach, width)
        else:
            cells[end] = implication
            end += _within(premise, allowed, width)
    frame.end = end


@inline
def _saturate(memory: _Memory, frame: Record, attribute: int) -> bool:
    """Close a reach under the implications; give up once it gains what is earlier or dead."""
    width, cells, _ = memory
    intent, allowed = at(cells, frame.intent), at(cells, frame.intent + width)
    reach, done = at(cells, frame.reaches + attribute * width), at(cells, frame.end)
    _copy(intent, done, width)
    done[attribute >> 6] |= 1 << (attribute & 63)
    scanned = True
    while _within(reach, allowed, width) and not _gains_before(reach, intent, attribute, width):
        if not _within(reach, done, width):
            word = 0
            while not reach[word] & ~done[word]:
                word += 1
            gained = 64 * word + lowest_bit(reach[word] & ~done[word])
            done[word] |= 1 << (gained & 63)
            _unite(at(cells, frame.reaches + gained * width), reach, width)
            scanned = False
        elif scanned:
            return True
        else:
            for place in range(frame.active, frame.end):
                premise = _premise(memory, cells[place])
                if _within(premise, reach, width):
                    _unite(at(premise, width), reach, width)
            scanned = True
    return False


@inline
def _select_rows(
    memory: _Memory, frame: Record, child: Record, attribute: int, closure: Pointer
) -> int:
    """Give `child` the rows that have `attribute`, intersect `closure` with them, weigh them."""
    width, cells, _ = memory
    stride, later = width + 1, at(cells, frame.end)
    for word in range(width):
        later[word] = cells[frame.intent + width + word] & ~_before(attribute, word)
    child.rows = end = frame.end + width
    support = 0
    for place in range(frame.rows, frame.intent, stride):
        row = at(cells, place)
        if not row[attribute >> 6] >> (attribute & 63) & 1:
            continue
        differs = 0
        for word in range(width):
            closure[word] &= row[word]
            differs |= (row[word] ^ cells[end - stride + word]) & later[word]
        if differs or not support:
            _copy(row, at(cells, end), stride)
            end += stride
        else:
            for word in range(width):
                cells[end - stride + word] &= row[word]
            cells[end - 1] += row[width]
        support += row[width]
    child.intent = end
    return support


@inline
def _open(memory: _Memory, frame: Record, child: Record, attributes: int, state: Record) -> bool:
    """Fill the rest of `child`, unless it has no live attribute."""
    width, cells, _ = memory
    attribute = cells[frame.live + frame.next]
    intent, allowed = at(cells, child.intent), at(cells, child.intent + width)
    _copy(at(cells, frame.reaches + attribute * width), intent, width)
    for word in range(width):
        later = cells[frame.intent + width + word] & ~_before(attribute, word)
        if state.min_support and later:  # what none of the rows has cannot be frequent
            present = 0
            for place in range(child.rows + word, child.intent, width + 1):
                present |= cells[place]
            later &= present
        allowed[word] = intent[word] | later
    child.live = child.intent + 2 * width
    child.reaches = child.live + attributes
    child.heads = child.reaches + attributes * width
    count = 0
    for word in range(width):
        bits = allowed[word] & ~intent[word]
        while bits:
            other = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            known = at(cells, frame.reaches + other * width)
            if _within(known, allowed, width):
                for each in range(width):
                    cells[child.reaches + other * width + each] = known[each] | intent[each]
                cells[child.live + count], cells[child.heads + other] = other, 0
                count += 1
            else:
                allowed[word] &= ~(1 << (other & 63))
    if not count:
        return False

    link = attributes
    for place in range(frame.active, frame.end):
        premise = _premise(memory, cells[place])
        if _within(premise, allowed, width) and not _within(at(premise, width), intent, width):
            word = 0
            while not premise[word] & ~intent[word]:
                word += 1
            head = child.heads + 64 * word + lowest_bit(premise[word] & ~intent[word])
            cells[child.heads + link] = pair(cells[head], cells[place])
            cells[head] = link
            link += 1
    child.next, child.seen = count, state.found
    child.active = child.end = child.heads + link
    return True


@inline
def _premise(memory: _Memory, implication: int) -> Pointer:
    return at(memory.found, implication * (2 * memory.width + 1))


@inline
def _before(attribute: int, word: int) -> int:
    """One word of the set of all attributes before this one."""
    if word == attribute >> 6:
        return (1 << (attribute & 63)) - 1
    return -(word < attribute >> 6)


@inline
def _gains_before(reach: Pointer, intent: Pointer, attribute: int, width: int) -> bool:
    gained = 0
    for word in range(width):
        gained |= reach[word] & ~intent[word] & _before(attribute, word)
    return gained != 0


@inline
def _within(inner: Pointer, outer: Pointer, width: int) -> bool:
    """A subset test with no early exit, whose branches could not be predicted here."""
    outside = 0
    for word in range(width):
        outside |= inner[word] & ~outer[word]
    return outside == 0


@inline
def _copy(source: Pointer, target: Pointer, width: int) -> None:
    for word in range(width):
        target[word] = source[word]


@inline
def _unite(source: Pointer, target: Pointer, width: int) -> None:
    for word in range(width):
        target[word] |= source[word]
