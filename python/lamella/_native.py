"""The extension's C functions. DuckDB must have loaded the extension before any is called."""

import atexit
import ctypes
import os
import threading
from functools import cache

from lamella._files import EXTENSION

_spill_lock = threading.Lock()


def redact_message(message: str) -> str:
    """Return the parts of a DuckDB error message that are known to hold no value."""
    encoded = message.replace("\0", " ").encode(errors="replace")
    return _take_string(_open_library().lamella_redact(encoded)).decode(errors="replace")


def get_spill_directory() -> str:
    """Return the process's private spill directory. It is removed at exit, or after a kill by the next run."""
    with _spill_lock:
        return _create_spill_directory()


@cache
def _create_spill_directory() -> str:
    library, failure = _open_library(), ctypes.c_void_p()
    path = library.lamellaCreateSpillDirectory(ctypes.byref(failure))
    if failure.value:
        raise OSError(_take_string(failure.value).decode(errors="replace"))
    atexit.register(_remove_spill_directory, os.getpid())
    return os.fsdecode(_take_string(path))


def _remove_spill_directory(owner_pid: int) -> None:
    # A forked child inherits this handler, and must not remove its parent's directory.
    if os.getpid() == owner_pid:
        _open_library().lamellaRemoveSpillDirectories()


@cache
def _open_library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(EXTENSION))
    library.lamella_redact.restype = library.lamellaCreateSpillDirectory.restype = ctypes.c_void_p
    library.lamellaRemoveSpillDirectories.restype = library.free.restype = None
    return library


def _take_string(address: int) -> bytes:
    """Copy the C string at address, and free it."""
    content = ctypes.string_at(address)
    _open_library().free(ctypes.c_void_p(address))
    return content
