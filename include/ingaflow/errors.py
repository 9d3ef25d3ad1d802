"""The one exception that is shown to users without a traceback."""


class IngaflowError(Exception):
    """A job cannot be done. The message names the cause and, where there is one, the fix."""
