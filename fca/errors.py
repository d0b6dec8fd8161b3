"""The errors that a user can cause. Each message is one sentence with the cause and a remedy."""


class FcaError(Exception):
    """Base of every error raised on purpose."""


class InputError(FcaError, ValueError):
    """A file, array or option cannot be used as it is."""


class LimitError(FcaError):
    """A job is larger than a stated limit."""
