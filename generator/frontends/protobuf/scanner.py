"""Scans one .proto file for enums by their syntax, without protoc or the file's imports."""

import re
from collections.abc import Iterator
from pathlib import Path

from generator.frontends.comments import CommentIndex, find_documentable_locations, scan_c_comments
from generator.frontends.line_index import LineIndex
from generator.frontends.reader import decode_source
from generator.frontends.scan import ScannedEnum, SourceScan
from generator.frontends.validation import MAX_DEPTH, make_depth_error
from generator.frontends.whitespace import replace_unicode_spaces
from generator.ir import DeclaredEnum, DeclaredMember, IntType

_COMMENT_OR_STRING = re.compile(
    rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?""", re.DOTALL
)
_STRUCTURE = re.compile(
    rb"\b(?:(?P<kind>message|enum|group)\s++(?P<name>\w++)\s*+(?:=\s*+\d++\s*+)?\{"
    rb"|package\s++(?P<package>[\w.]++)\s*+;)|[{}]"
)
_OPTION_VALUE = rb"(?:[^;{}\[\]]++|\{[^{}]*+\}|\[[^\[\]]*+\])*+"
_ENUM_STATEMENT = re.compile(
    rb"\s*+(?:(?P<name>\w++)\s*+=\s*+(?P<sign>-?)\s*+(?P<digits>0[xX][0-9a-fA-F]{1,16}|0[0-7]{0,22}"
    rb"|[1-9]\d{0,19})\s*+(?P<options>\[[^\]]*+\])?|(?P<setting>(?:option|reserved)\b%b))?\s*+;"
    % _OPTION_VALUE
)
_ENUM_END = re.compile(rb"\s*+\}")
_ALLOW_ALIAS = re.compile(rb"option\s+allow_alias\s*=\s*true")
_DEPRECATED = re.compile(rb"[\[,]\s*deprecated\s*=\s*true")


def scan_proto(path: Path, data: bytes) -> SourceScan:
    return SourceScan(tuple(_ProtoScanner(path, data).iter_enums()) if b"enum" in data else ())


class _ProtoScanner:
    def __init__(self, path: Path, data: bytes) -> None:
        self._path, self._lines = path, LineIndex(path, data)
        code = _COMMENT_OR_STRING.sub(lambda match: b" " * len(match[0]), data)
        self._code = replace_unicode_spaces(code, _COMMENT_OR_STRING.pattern)
        self._comments = CommentIndex(scan_c_comments(decode_source(data)))

    def iter_enums(self) -> Iterator[ScannedEnum]:
        matches = list(_STRUCTURE.finditer(self._code))
        package = next((match["package"] for match in matches if match["package"]), b"")
        # One name for each open brace; empty if the brace opens no message.
        scopes: list[bytes] = []
        for match in matches:
            if match["kind"] == b"enum":
                name = b".".join(filter(None, (package, *scopes, match["name"]))).decode()
                yield ScannedEnum(name, self._read_enum(match), owner="class" if scopes else "file")
            if match[0].endswith(b"{"):
                scopes.append(match["name"] or b"")
            elif match[0] == b"}" and scopes:
                scopes.pop()
            if len(scopes) > MAX_DEPTH:
                raise make_depth_error(self._lines.get_location(match.start()), "messages")

    def _read_enum(self, header: re.Match[bytes]) -> DeclaredEnum:
        location, offset = self._lines.get_location(header.start()), header.end()
        members, allows_alias = [], False
        while statement := _ENUM_STATEMENT.match(self._code, offset):
            offset = statement.end()
            allows_alias |= bool(_ALLOW_ALIAS.match(statement["setting"] or b""))
            if statement["name"]:
                members.append(self._read_member(statement))
        documentable = find_documentable_locations([location, *(m.location for m in members)])
        first_names: dict[int | None, str] = {}
        for index, member in enumerate(members):
            first_name = first_names.setdefault(member.value, member.declared_name)
            members[index] = member._replace(
                doc=self._comments.get_doc(member.location.line)
                * (member.location in documentable),
                alias_of=first_name if allows_alias and first_name != member.declared_name else "",
            )
        return DeclaredEnum(
            location,
            IntType(),
            tuple(members),
            (self._path,),
            self._comments.get_leading_doc(location.line),
            is_complete=bool(members and _ENUM_END.match(self._code, offset)),
        )

    def _read_member(self, statement: re.Match[bytes]) -> DeclaredMember:
        digits = statement["digits"]
        base = 16 if digits[:2].lower() == b"0x" else 8 if digits.startswith(b"0") else 10
        return DeclaredMember(
            statement["name"].decode(),
            int(statement["sign"] + digits, base),
            self._lines.get_location(statement.start("name")),
            deprecated=bool(_DEPRECATED.search(statement["options"] or b"")),
        )
