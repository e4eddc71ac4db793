"""Finds the `#include` directives of C and C++ files."""

import os
import re

_DIRECTIVE = re.compile(
    rb'(?m)^(?:\xef\xbb\xbf)?[ \t]*#[ \t]*(if|el|endif|include)[ \t]*(<.*?>|".*?"|)'
)

# The headers of the C standard library, and the common ones of POSIX.
SYSTEM_HEADER = re.compile(
    r"(assert|complex|ctype|errno|fenv|float|inttypes|limits|locale|math|setjmp|signal|string"
    r"|std(align|arg|atomic|bit|bool|def|int|io|lib)|threads|time|uchar|wchar|wctype|dirent|dlfcn"
    r"|endian|fcntl|features|malloc|memory|pthread|sched|semaphore|strings|unistd|sys/\w+)\.h"
)


def find_all_includes(data: bytes) -> list[str]:
    """Return the header names of every branch of the preprocessor, without delimiters."""
    return [os.fsdecode(header[1:-1]) for _, header in _DIRECTIVE.findall(data) if header[1:-1]]


def find_active_includes(data: bytes) -> list[str]:
    """Return the headers that every build includes at the end of `data`, in schema syntax."""
    branches: list[list[str]] = [[]]
    for directive, header in _DIRECTIVE.findall(data):
        if directive.startswith(b"e") and len(branches) > 1:
            branches.pop()
        if directive.startswith((b"if", b"el")):
            branches.append([])
        elif directive == b"include" and header:
            branches[-1].append(os.fsdecode(header).strip('"'))
    return list(dict.fromkeys(name for branch in branches for name in branch))
