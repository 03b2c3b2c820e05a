"""Says on standard error if a file was saved by a newer Blender than this one, which may then refuse it or crash.

blender -b --disable-autoexec -P check_version.py FILE.blend ...

Blender obeys its arguments in order, so this runs before the file is opened.
"""

import contextlib
import ctypes
import re
import sys
import zlib

import bpy

# "BLENDER-v304" is 3.4. From 5.0 it is like "BLENDER17-01v0502".
HEADER = re.compile(rb"BLENDER(?:[-_][vV](\d)|\d\d-\d\dv(\d\d))(\d\d)")
HEADER_BYTES = 17
READ_BYTES = 1 << 18  # more than Zstandard's largest block


class Buffer(ctypes.Structure):
    """ZSTD_inBuffer and ZSTD_outBuffer."""

    _fields_ = [("data", ctypes.c_void_p), ("size", ctypes.c_size_t), ("position", ctypes.c_size_t)]


def start_of_zstd(packed: bytes) -> bytes:
    """blender.org's builds have the Python module. Debian's lack it, but are linked to the library."""
    with contextlib.suppress(ImportError):
        import zstandard
        return bytes(zstandard.ZstdDecompressor().stream_reader(packed).read(HEADER_BYTES))
    zstd = ctypes.CDLL(None)
    zstd.ZSTD_createDStream.restype = ctypes.c_void_p
    stream = ctypes.c_void_p(zstd.ZSTD_createDStream())
    start, source = ctypes.create_string_buffer(HEADER_BYTES), ctypes.create_string_buffer(packed)
    zstd.ZSTD_decompressStream(stream, ctypes.byref(Buffer(ctypes.addressof(start), HEADER_BYTES, 0)),
                               ctypes.byref(Buffer(ctypes.addressof(source), len(packed), 0)))
    zstd.ZSTD_freeDStream(stream)
    return start.raw


def saved_by(path: str) -> tuple[int, int] | None:
    with open(path, "rb") as file:
        start = file.read(READ_BYTES)
    if start.startswith(b"\x1f\x8b"):
        start = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(start, HEADER_BYTES)
    elif start.startswith(b"\x28\xb5\x2f\xfd"):
        start = start_of_zstd(start)
    found = HEADER.match(start)
    return (int(found[1] or found[2]), int(found[3])) if found else None


if __name__ == "__main__":
    with contextlib.suppress(Exception):  # Blender itself says what is wrong with a file that cannot be read
        version = saved_by(next(after for before, after in zip(sys.argv, sys.argv[1:])
                                if before.endswith("check_version.py")))
        if version is not None and version > bpy.app.version[:2]:
            # The depsgraph program knows this line by its start.
            print(f"check_version: it was saved by Blender {version[0]}.{version[1]}, which is newer than this "
                  f"Blender {bpy.app.version[0]}.{bpy.app.version[1]}", file=sys.stderr, flush=True)
