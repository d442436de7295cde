"""Why a call failed. An exception of your own translator or encoder is raised as it is."""


class DiglotError(Exception):
    """Any failure of diglot's."""


class SettingsError(DiglotError, ValueError):
    """A setting is unknown or out of range, or contradicts another."""


class FileError(DiglotError, OSError):
    """A file could not be read or written, or is of no known kind."""


class RecordError(DiglotError):
    """A record was faulty, and `strict` was set."""


class ModelError(DiglotError):
    """A translator or an encoder failed, or gave the wrong number of answers."""


class BusyError(DiglotError):
    """Another run is using the output folder."""


class DiglotWarning(UserWarning):
    """Something that did not stop the call, such as records that were skipped."""
