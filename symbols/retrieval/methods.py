"""The names of the search methods."""

from fca.errors import InputError

DENSE, BAG = "dense", "bow"
AGGREGATES, DIMENSIONS, RANKINGS = ("vlad", "fisher"), (32, 64, 128, 1024), ("lda", "dot")
METHODS = (
    DENSE,
    BAG,
    *(f"{name}-{size}-{by}" for name in AGGREGATES for size in DIMENSIONS for by in RANKINGS),
)


def checked(method: str) -> str:
    if method.lower() not in METHODS:
        raise InputError(
            f"No method is called {method!r}; use dense, bow, or a name such as fisher-128-dot: "
            "vlad or fisher, then 32, 64, 128 or 1024, then dot or lda."
        )
    return method.lower()
