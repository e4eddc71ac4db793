"""Entries that a program registers at run time."""

import pytest

from tests.support import compile_program, generate_outputs, run_command, write_file

REGISTERING_SCHEMA = """
    enums: {Op: {members: {ADD: 0}}}
    outputs:
      o.h:
        language: c
        define: [Op]
        functions:
          name: {name: Op}
          add_name: {register: name, capacity: 200}
          parse: {parse: Op, miss: {return: ADD}}
          add_text: {register: parse, capacity: 200}
"""


@pytest.mark.parametrize(("language", "std"), [("c", "c99"), ("cpp, standard: 11", "c++11")])
def test_two_headers_have_separate_registries(tmp_path, language, std):
    output = "{language: %s, define: [%s], functions: {%s: {name: %s}, add_name: {register: %s}}}"
    schema = "enums: {Op: {members: {A: 0}}, Ty: {members: {F: 0}}}\noutputs:\n"
    schema += f"  op.h: {output % (language, 'Op', 'op_name', 'Op', 'op_name')}\n"
    schema += f"  ty.h: {output % (language, 'Ty', 'ty_name', 'Ty', 'ty_name')}\n"
    generate_outputs(tmp_path, schema)
    other = '#include "out/op.h"\nvoid register_op(void) { add_name((Op)0, "op"); }\n'
    other_path = write_file(tmp_path / ("other.cc" if "++" in std else "other.c"), other)
    source = """
        #include "out/ty.h"
        void register_op(void);
        int main(void) { register_op(); return *ty_name((Ty)0) != 'F'; }
    """
    run_command(compile_program(tmp_path, source, other_path, std=std))


def test_c_copies_strings_and_fails_when_they_do_not_fit(tmp_path):
    generate_outputs(tmp_path, REGISTERING_SCHEMA)
    source = """
        #include <assert.h>
        #include <stdio.h>
        #include "out/o.h"
        int main(void) {
          static char buffer[200 * 64];
          for (Op id = 1; id < 3; ++id) {
            sprintf(buffer, "op%d", (int)id);
            assert(add_name(id, buffer) && add_text(buffer, 3, id));
          }
          assert(!strcmp(name(1), "op1") && !strcmp(name(2), "op2"));
          assert(parse("op1", 3) == 1 && parse("op2", 3) == 2);
          for (int i = 0; i < 100000; ++i) assert(add_name(1, "op1") && add_text("op1", 3, 5));
          memset(buffer, 'x', sizeof buffer - 1);
          assert(!add_name(1, buffer) && !add_name(3, buffer) && !add_text(buffer, 12799, 3));
          assert(!strcmp(name(1), "op1") && !name(3) && parse(buffer, 12799) == 0);
          return 0;
        }
    """
    run_command(compile_program(tmp_path, source, "-fsanitize=address,undefined", std="c99"))
