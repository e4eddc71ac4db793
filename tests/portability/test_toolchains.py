"""Generated code under ThreadSanitizer, C89 literal rules and MSVC's warning flags."""

import pytest

from tests.support import WARNING_FLAGS, generate_outputs, run_command, write_file
from tests.test_registration import REGISTERING_SCHEMA


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_c_registration_has_no_data_race(tmp_path, compiler):
    generate_outputs(tmp_path, REGISTERING_SCHEMA)
    source = """
        #include <assert.h>
        #include <pthread.h>
        #include <stdio.h>
        #include "out/o.h"
        static void *register_range(void *first) {
          for (Op id = *(Op *)first; id < *(Op *)first + 40; ++id) {
            char text[16];
            size_t length = (size_t)sprintf(text, "%d", (int)id);
            assert(add_name(id, text) && add_name(7, text) && add_text(text, length, id));
            assert(!strcmp(name(id), text) && *name(7) && parse(text, length) == id);
          }
          return NULL;
        }
        int main(void) {
          pthread_t threads[4];
          Op firsts[] = {100, 200, 300, 400};
          for (int i = 0; i < 4; ++i) pthread_create(threads + i, NULL, register_range, firsts + i);
          for (int i = 0; i < 4; ++i) pthread_join(threads[i], NULL);
          for (Op id = 100; id < 500; ++id) assert(!name(id) == (id % 100 >= 40));
        }
    """
    main = write_file(tmp_path / "main.c", source)
    run_command(compiler, *WARNING_FLAGS, "-O1", "-fsanitize=thread", main, "-o", tmp_path / "main")
    assert run_command(tmp_path / "main").stderr == ""


def test_wide_ids_keep_their_value_under_c89_literal_rules(tmp_path):
    schema = """
        enums: {E: {type: int64, members: {LOW: -3000000000, HIGH: 3000000000}}}
        outputs: {e.h: {language: c, define: [E], functions: {}}}
    """
    generate_outputs(tmp_path, schema)
    source = (
        '#include "out/e.h"\nchar check[E_LOW == -3000000000LL && E_HIGH == -E_LOW ? 1 : -1];\n'
    )
    main = write_file(tmp_path / "main.c", source)
    run_command("gcc", "-m32", "-std=gnu89", "-ffreestanding", "-Werror", "-fsyntax-only", main)


def test_deprecated_member_compiles_under_clang_cl_warnings(tmp_path):
    schema = """
        enums: {E: {members: {OLD: {value: 0, deprecated: true}}}}
        outputs: {e.hpp: {define: [E], functions: {f: {valid: E}}}}
    """
    generate_outputs(tmp_path, schema)
    main = write_file(tmp_path / "main.cc", '#include "out/e.hpp"\n')
    flags = ("/W4", "/WX", "/std:c++17", "/Zs", "/clang:-ffreestanding")
    run_command("clang", "--driver-mode=cl", *flags, "--", main)
