"""Detects the encoding of a hand-written file from its BOM."""

import codecs
from typing import NamedTuple

# UTF-32LE precedes UTF-16LE, whose BOM is a prefix of its own.
_ENCODINGS_BY_BOM = frozendict(
    {
        codecs.BOM_UTF8: "utf-8",
        codecs.BOM_UTF32_LE: "utf-32-le",
        codecs.BOM_UTF32_BE: "utf-32-be",
        codecs.BOM_UTF16_LE: "utf-16-le",
        codecs.BOM_UTF16_BE: "utf-16-be",
    }
)


class Encoding(NamedTuple):
    """A lossless conversion to text. Bytes of an 8-bit encoding become surrogates."""

    bom: bytes = b""
    codec: str = "utf-8"

    @classmethod
    def detect(cls, content: bytes) -> Encoding:
        for bom, codec in _ENCODINGS_BY_BOM.items():
            if content.startswith(bom):
                try:
                    cls(bom, codec).decode(content)
                except UnicodeError:
                    break
                return cls(bom, codec)
        return cls()

    def decode(self, content: bytes) -> str:
        return content.removeprefix(self.bom).decode(self.codec, self._error_handler)

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.codec, self._error_handler)

    @property
    def _error_handler(self) -> str:
        return "surrogateescape" if self.codec == "utf-8" else "surrogatepass"
