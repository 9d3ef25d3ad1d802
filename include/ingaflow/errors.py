"""The exceptions that are shown to users without a traceback."""


class IngaflowError(Exception):
    """A job cannot be done. The message names the cause and, where there is one, the fix."""


class ArgumentError(IngaflowError, TypeError):
    """A Python call was given an argument that it does not take, or one of the wrong type."""
