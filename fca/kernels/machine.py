"""What the kernels need of the processor and numba does not offer: bit operations and pointers.

Words are signed, because numba turns a mix of signed and unsigned integers into floats.
"""

from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from fca.kernels.jit import inline

Pointer = Any
"""The rest of a 1-D array from some offset on. Indexing it costs no checks.

A pointer does not keep its array alive, and numba frees an array after its last use by name. So
point only into arguments: a kernel that allocates an array passes it on whole.
"""

LANES = 8
_WORD = ir.IntType(64)


@intrinsic  # type: ignore[untyped-decorator]
def popcount(typing: Any, word: Any) -> Any:
    return types.int64(word), lambda context, builder, _, arguments: builder.ctpop(*arguments)


@inline
def lowest_bit(word: int) -> int:
    return popcount(~word & (word - 1))


@intrinsic  # type: ignore[untyped-decorator]
def shift_right(typing: Any, word: Any, places: Any) -> Any:
    """Shift zeros in, where `>>` would copy the sign."""
    signature = types.int64(types.int64, types.int64)
    return signature, lambda context, builder, _, arguments: builder.lshr(*arguments)


@intrinsic  # type: ignore[untyped-decorator]
def _pointer_at(typing: Any, source: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        start, distance = arguments
        if isinstance(source, types.Array):
            start = context.make_array(source)(context, builder, start).data
        return builder.gep(start, [distance], inbounds=True)

    return types.CPointer(source.dtype)(source, types.intp), generate


@inline
def _slice_at(source: Pointer, offset: int) -> Pointer:
    return source[offset:]


# With NUMBA_BOUNDSCHECK=1 pointers are slices, so that a stray access raises.
at = _slice_at if numba.config.BOUNDSCHECK else _pointer_at


@intrinsic  # type: ignore[untyped-decorator]
def _compare_vector(typing: Any, words: Any, word: Any) -> Any:
    masks = types.UniTuple(types.int64, 2)

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        vector = ir.VectorType(_WORD, LANES)
        many = builder.load(builder.bitcast(arguments[0], vector.as_pointer()), align=8)
        one = builder.insert_element(vector(None), arguments[1], _WORD(0))
        one = builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), LANES)(None))
        equal = (builder.icmp_signed("==", builder.and_(many, one), side) for side in (many, one))
        bits = [builder.zext(builder.bitcast(lanes, ir.IntType(LANES)), _WORD) for lanes in equal]
        return context.make_tuple(builder, masks, bits)

    return masks(words, types.int64), generate


@inline
def compare_words(words: Pointer, count: int, word: int) -> tuple[int, int]:
    """Mark which of up to 64 `words` are subsets of `word`, and which are supersets.

    It compares whole vectors, so it reads and marks up to `LANES - 1` words too many.
    """
    subsets = supersets = lane = 0
    while lane < count:
        inside, around = _compare_vector(_pointer_at(words, lane), word)
        subsets |= inside << lane
        supersets |= around << lane
        lane += LANES
    return subsets, supersets


@inline
def compress_by_shifts(word: int, mask: int) -> int:
    """Gather the bits of `word` that `mask` selects at its low end (Hacker's Delight, 7-4).

    Each bit must move right by the number of gaps below it; round `n` moves the bits for which
    that number has bit `n` set. A loop with one mask computes the moves only once.
    """
    word &= mask
    gaps = ~mask << 1
    for round_ in range(6):
        odd = gaps
        for doubling in range(6):
            odd ^= odd << (1 << doubling)
        moving = odd & mask
        mask = mask ^ moving | shift_right(moving, 1 << round_)
        word = word & ~moving | shift_right(word & moving, 1 << round_)
        gaps &= ~odd
    return word


@intrinsic  # type: ignore[untyped-decorator]
def _compress_by_instruction(typing: Any, word: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        shape = ir.FunctionType(_WORD, [_WORD, _WORD])
        pext = cgutils.get_or_insert_function(builder.module, shape, "llvm.x86.bmi.pext.64")
        return builder.call(pext, arguments)

    return types.int64(types.int64, types.int64), generate


def _has_fast_pext() -> bool:
    _, processor, features = cpu_target.target_context.codegen().magic_tuple()
    # AMD emulated the instruction, slowly, before Zen 3.
    return "+bmi2" in features.split(",") and processor not in ("bdver4", "znver1", "znver2")


compress = _compress_by_instruction if _has_fast_pext() else compress_by_shifts
