"""Converts byte offsets to locations."""

from codecs import BOM_UTF8
from pathlib import Path

from generator.diagnostics import Location

_CHUNK_BYTES = 1024


class LineIndex:
    """Indexes `data` in chunks, on demand, so that a lookup takes constant time in any order."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path, self._data = path, data
        # The line number and the line's offset at the start of each chunk.
        self._chunks = [(1, 0)]

    def get_location(self, offset: int) -> Location:
        while len(self._chunks) <= offset // _CHUNK_BYTES:
            self._chunks.append(
                self._find_line(len(self._chunks) - 1, len(self._chunks) * _CHUNK_BYTES)
            )
        line, line_start = self._find_line(offset // _CHUNK_BYTES, offset)
        width = offset - line_start
        # In a longer line, columns count bytes, which keeps a minified file linear.
        if width <= _CHUNK_BYTES and not (prefix := self._data[line_start:offset]).isascii():
            width = len(prefix.removeprefix(BOM_UTF8).decode(errors="replace"))
        return Location(self.path, line, width + 1)

    def _find_line(self, chunk_index: int, offset: int) -> tuple[int, int]:
        line, line_start = self._chunks[chunk_index]
        start = chunk_index * _CHUNK_BYTES
        line += self._data.count(b"\n", start, offset)
        return line, self._data.rfind(b"\n", start, offset) + 1 or line_start
