"""Random schemas with edge-case names, values and texts, and the results expected of them."""

import builtins
import enum
import keyword
import random
from dataclasses import replace

from tests.drivers.calls import Call, Program, parse_signature
from tests.support import format_yaml, generate_outputs

_RESERVED_NAMES = """
ERROR DELETE OPTIONAL min max near far IN OUT interface small EOF NULL NAN errno linux unix
stdin assert offsetof INT8_MAX BIG_ENDIAN DOMAIN I complex bool union switch restrict typeof concept
requires co_await xor this new std size_t int32_t uint64_t string optional memcpy abort main printf
index y0 On NO FILE A B key value text length out row self cls enum os sys Final _ _x _x_ __x
__x__ _X mro name Self Option Some Ok Error Result crate fn impl match mod core u8 usize bits hash
constructor __proto__ prototype toString undefined Map Set Math number function delete typeof
String Optional List Object java id values valueOf package synchronized var record System
Equals internal params value__ func chan nil len init fmt strings known result"""
NAMES = sorted(
    {*_RESERVED_NAMES.split(), *keyword.kwlist, *keyword.softkwlist, *dir(enum.IntEnum), *dir(int)}
)
NAMES += [name for name in dir(builtins) if name.islower()][::4]
_TEXT_FRAGMENTS = [
    *("*/", '"', "'", '"""', "\n", "\r", "\\", "{{ x }}", "??/", "%s", "é", "😀", "\u202e", " "),
    *("(", "#", "a", "7", "long text " * 5),
]
_SIGNATURES = {
    "a_name": "(A) -> name?",
    "a_parse": "(string) -> A?",
    "a_valid": "(int) -> bool",
    "convert": "(A) -> B?",
}
_CALLABLE_OUTPUTS = {
    "c": "callable.h",
    "cpp": "callable.hpp",
    "python": "callable.py",
    "rust": "callable.rs",
    "typescript": "callable.ts",
    "java": "Callable.java",
    "csharp": "Callable.cs",
    "go": "callable.go",
}
_RESERVED_OUTPUTS = {
    "rust": "reserved/names.rs",
    "typescript": "reserved/names.ts",
    "java": "reserved/Names.java",
    "csharp": "reserved/Names.cs",
    "go": "reserved/names.go",
}


def _get_range(type_name):
    bits = int(type_name.removeprefix("u").removeprefix("int"))
    minimum = 0 if type_name.startswith("u") else -(2 ** (bits - 1))
    return range(minimum, minimum + 2**bits)


class EdgeCaseFixture:
    """A random schema in which enums `A` and `B` have edge-case members.

    The `callable.*` outputs have ordinary function names. In the `reserved.*` outputs every name is
    an edge case, so they are only compiled.
    """

    def __init__(self, seed):
        self._seed, self._schema = seed, {}
        self._rng = rng = random.Random(seed)
        self.types = {
            name: f"{rng.choice(('int', 'uint'))}{rng.choice((8, 16, 32, 64))}" for name in "AB"
        }
        self.members = {name: self._draw_members(_get_range(self.types[name])) for name in "AB"}
        mapped = rng.sample(list(self.members["A"]), len(self.members["A"]) * 3 // 4 + 1)
        self.pairs = {name: rng.choice(list(self.members["B"])) for name in mapped}
        self.standard = rng.choice((11, 14, 17, 20))

    def _draw_names(self, count):
        """Draw names that remain distinct after escaping."""
        sample = self._rng.sample(NAMES, count + 20)
        return list({name.strip("_").lower(): name for name in sample}.values())[:count]

    def _draw_text(self):
        return "".join(self._rng.choices(_TEXT_FRAGMENTS, k=self._rng.randint(0, 5)))

    def _draw_members(self, id_range):
        rng, minimum, maximum = self._rng, id_range[0], id_range[-1]
        sparse_ids = [rng.randint(minimum, maximum) for _ in range(rng.choice((0, 12)))]
        boundary_ids = rng.sample((minimum, maximum, minimum + 1), rng.randint(0, 3))
        ids = dict.fromkeys([*boundary_ids, *sparse_ids, *range(rng.choice((1, 3, 14)))])
        names = [*self._draw_names(len(ids) - 1), "3D"]
        name_by_text = {name if rng.random() < 0.4 else self._draw_text(): name for name in names}
        texts = {name: text for text, name in name_by_text.items()}
        return {
            name: {"value": id_, "text": texts.get(name, f"{name}!"), "doc": self._draw_text()}
            for name, id_ in zip(names, ids, strict=True)
        }

    def generate_outputs(self, directory):
        rng = self._rng
        enums = {name: {"type": self.types[name], "members": self.members[name]} for name in "AB"}
        if self._seed % 2:
            for definition in enums.values():
                definition |= {language: {"case": "keep"} for language in _RESERVED_OUTPUTS}
        rows = {
            key: {"to": target, "lossy": f"{self._draw_text()}.", "why": "."}
            for key, target in self.pairs.items()
        }
        unsupported = {
            key: {"why": f"{self._draw_text()}."} for key in self.members["A"] if key not in rows
        }
        layout = rng.choice(("auto", "auto", "compact", "switch"))
        callable_output = {"define": ["A", "B"], "mappings": ["convert"], "doc": self._draw_text()}
        names = (name for name in self._draw_names(10) if name not in ("bool", "int", "string"))
        enum_name, class_name, namespace, parameter, *function_names = names
        style = rng.choice(("plain", "macros", "scoped"))
        enums[enum_name] = enums["A"] | {"c": {"style": style}}
        functions = {
            name: {kind: enum_name, "params": [parameter], "doc": self._draw_text()}
            for name, kind in zip(function_names, ("name", "parse", "valid"), strict=False)
        }
        functions[function_names[0]]["miss"] = "abort"
        reserved_output = {"define": [enum_name], "functions": functions}
        cpp_scope = rng.choice(
            ({}, {"namespace": namespace}, {"namespace": namespace, "class": class_name})
        )
        cpp_options = {"standard": self.standard, "layout": layout, **cpp_scope}
        outputs = {
            "callable.h": {"language": "c", "layout": layout, **callable_output},
            "callable.hpp": {"standard": 11, "layout": layout, **callable_output},
            "callable.py": callable_output,
            "reserved.h": {"language": "c", **reserved_output},
            "reserved.hpp": reserved_output | cpp_options,
            "reserved.py": reserved_output | rng.choice(({}, {"class": class_name})),
        }
        for language, path in _RESERVED_OUTPUTS.items():
            for name, output in (
                (_CALLABLE_OUTPUTS[language], callable_output),
                (path, reserved_output),
            ):
                package = {"namespace": f"seed{self._seed}_{len(outputs)}"}
                outputs[name] = output | ({} if language in ("rust", "typescript") else package)
        mappings = {"convert": {"from": "A", "to": "B", "pairs": rows, "unsupported": unsupported}}
        self._schema = sections = {"enums": enums, "mappings": mappings, "outputs": outputs}
        return generate_outputs(directory, format_yaml(sections))

    def build_program(self, language, output_directory):
        calls = tuple(
            Call(function, parse_signature(_SIGNATURES[function]), (argument,), expected)
            for function, argument, expected in self._list_expected_results()
        )
        files = [_CALLABLE_OUTPUTS[language]]
        return Program(
            f"seed {self._seed}",
            language,
            files,
            output_directory,
            output_directory,
            standard=11,
            calls=calls,
            schema=self._schema,
            bigint=("a_valid",) if language == "typescript" and "64" in self.types["A"] else (),
        )

    def build_reserved_program(self, language, output_directory):
        """Return a program that only compiles the output in which every name is an edge case."""
        program = self.build_program(language, output_directory)
        return replace(program, files=[_RESERVED_OUTPUTS[language]], calls=())

    def _list_expected_results(self):
        """Yield (function, argument, result) for each id and text, and for their near-misses."""
        members = self.members["A"].values()
        texts = {member["value"]: member["text"] for member in members}
        targets = {
            self.members["A"][key]["value"]: self.members["B"][target]["value"]
            for key, target in self.pairs.items()
        }
        for id_ in sorted({id_ + offset for id_ in texts for offset in (-1, 0, 1)}):
            if id_ in _get_range(self.types["A"]):
                yield "a_name", id_, texts.get(id_)
                yield "a_valid", id_, id_ in texts
                yield "convert", id_, targets.get(id_)
        ids = {text: id_ for id_, text in texts.items()}
        for text in ids:
            for probe in (text, text[1:], f"{text}_"):
                yield "a_parse", probe, ids.get(probe)
