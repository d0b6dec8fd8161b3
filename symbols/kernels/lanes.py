"""Sixteen float32 values handled as one, since numba leaves such short loops unvectorised.

LLVM splits them into whatever registers the processor has. Nothing here checks bounds.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

from fca.kernels.jit import kernel

LANES = 16

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDICES = ir.VectorType(ir.IntType(32), LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    """numba's name for `_VECTOR`."""


_lanes = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


@kernel
def aligned(values: NDArray[np.float32]) -> NDArray[np.float32]:
    """A flat copy that starts on a cache line: lanes that straddle two load at half the speed."""
    room = np.empty(values.size + LANES, np.float32)
    start = -np.intp(room.ctypes.data // 4) % LANES
    for place, value in enumerate(values.flat):
        room[start + place] = value
    return room[start : start + values.size]


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), _VECTOR.as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def load(typing: Any, array: Any, offset: Any) -> Any:
    """The values from a flat `offset` on, in a contiguous float32 array."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, *arguments), align=4, typ=_VECTOR)

    return _lanes(array, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def store(typing: Any, array: Any, offset: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, *arguments[:2]), align=4)

    return types.void(array, types.intp, _lanes), generate


@intrinsic  # type: ignore[untyped-decorator]
def repeat(typing: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, _INDICES(None))

    return _lanes(types.float32), generate


@intrinsic  # type: ignore[untyped-decorator]
def multiply_add(typing: Any, left: Any, right: Any, addend: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        product = builder.fmul(*arguments[:2], flags=["contract"])
        return builder.fadd(product, arguments[2], flags=["contract"])

    return _lanes(_lanes, _lanes, _lanes), generate


@intrinsic  # type: ignore[untyped-decorator]
def total(typing: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        sums = arguments[0]
        for half in (8, 4, 2, 1):
            indices = ir.VectorType(ir.IntType(32), half)
            low, high = (indices(list(range(start, start + half))) for start in (0, half))
            sums = builder.fadd(*(builder.shuffle_vector(sums, sums, at) for at in (low, high)))
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float32(_lanes), generate
