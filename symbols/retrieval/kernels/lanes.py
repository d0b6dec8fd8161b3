"""Two vector sums that numba does not find by itself. LLVM fits them to any processor."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16
"""The poses of a query that one addition scores."""
DIMENSIONS = 32
"""The length of a patch's descriptor."""

_INT32 = ir.IntType(32)


def _start(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """The arguments, with each array replaced by the address of its first item."""
    return [
        context.make_array(kind)(context, builder, value).data
        if isinstance(kind, types.Array)
        else value
        for kind, value in zip(signature.args, arguments, strict=True)
    ]


def _load_bytes(builder: Any, start: Any, offset: Any, count: int, bits: int) -> Any:
    """`count` signed bytes, each widened to `bits`."""
    shape = ir.VectorType(ir.IntType(8), count)
    address = builder.bitcast(builder.gep(start, [offset]), shape.as_pointer())
    return builder.sext(builder.load(address, align=1), ir.VectorType(ir.IntType(bits), count))


def _reduce(builder: Any, operation: str, vector: Any) -> Any:
    name = f"llvm.vector.reduce.{operation}.v{vector.type.count}i32"
    shape = ir.FunctionType(_INT32, [vector.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), [vector])


@intrinsic  # type: ignore[untyped-decorator]
def dot(typing: Any, left: Any, left_offset: Any, right: Any, right_offset: Any) -> Any:
    """The dot product of the descriptors that start at two offsets of contiguous int8 arrays."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = _start(context, builder, signature, arguments)
        first = _load_bytes(builder, *values[:2], count=DIMENSIONS, bits=32)  # type: ignore[misc]
        second = _load_bytes(builder, *values[2:], count=DIMENSIONS, bits=32)  # type: ignore[misc]
        return _reduce(builder, "add", builder.mul(first, second))

    return types.int32(left, types.intp, right, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def best_lane(typing: Any, table: Any, words: Any, offsets: Any, place: Any, count: Any) -> Any:
    """Sum the rows `table[i, words[place + offsets[i]]]` for `i < count`, lane by lane.

    Returns `LANES * total + lane` for the lane with the largest total.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rows, page, steps, origin, stop = _start(context, builder, signature, arguments)
        strides = context.make_array(table)(context, builder, arguments[0]).strides
        stride, width = builder.extract_value(strides, 0), origin.type(LANES)
        page = builder.gep(page, [origin])
        totals = cgutils.alloca_once_value(builder, ir.VectorType(ir.IntType(16), LANES)(None))
        with cgutils.for_range(builder, stop) as loop:
            word = builder.load(builder.gep(page, [builder.load(builder.gep(steps, [loop.index]))]))
            row = builder.mul(builder.zext(word, origin.type), width)
            row = builder.add(row, builder.mul(loop.index, stride))
            scores = _load_bytes(builder, rows, row, LANES, 16)
            builder.store(builder.add(builder.load(totals), scores), totals)
        wide = ir.VectorType(_INT32, LANES)
        scaled = builder.mul(builder.sext(builder.load(totals), wide), wide([LANES] * LANES))
        return _reduce(builder, "smax", builder.add(scaled, wide(list(range(LANES)))))

    return types.int32(table, words, offsets, types.intp, types.intp), generate
