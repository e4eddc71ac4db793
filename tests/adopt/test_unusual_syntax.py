"""Macros and unrelated files change neither which tables are adopted nor their types."""

SWITCH = "switch (key) { case A: return 1; case B: return 2; default: return 0; }"


def test_macro_with_unbalanced_brace_hides_no_table(run_adopt):
    code = f"""
        namespace ns {{
        enum Op {{ A, B }};
        inline int get_cost(Op key) {{ {SWITCH} }}
        #define WHEN(x) if (x) {{
        inline int run(int x) {{ WHEN(x) return 1; }} return 0; }}
        inline int get_size(Op key) {{ {SWITCH} }}
        }}"""
    run = run_adopt({"a.h": code})
    assert (run.result.adopted_count, run.result.skipped_count) == (2, 0)
    assert [output["namespace"] for output in run.schema["outputs"].values()] == ["ns"]


def test_attribute_macro_is_not_a_type(run_adopt):
    header = "#pragma once\n#define API\nclass API Tensor { public: enum Dim {A, B}; };\n"
    code = f"""
        #include "tensor.h"
        typedef int cost_t;
        static constexpr __device__ cost_t get_cost(Tensor::Dim key) {{
          {SWITCH.replace("case ", "case Tensor::")}
        }}"""
    run = run_adopt({"tensor.h": header, "a.cuh": code})
    assert run.imported_names == ["get_cost"]
    assert [enum["import"]["name"] for enum in run.schema["enums"].values()] == ["Tensor.Dim"]


def test_unrelated_file_does_not_hide_system_header(run_adopt):
    files = {
        "ops/op.h": "#include <math.h>\nenum Op { A = sizeof(char), B };\n",
        "ops/a.c": f'#include "op.h"\nint get_cost(enum Op key) {{ {SWITCH} }}',
        "other/math.h": "#error unrelated\n",
    }
    (enum,) = run_adopt(files).schema["enums"].values()
    assert enum["import"] == {"file": "src/ops/op.h", "name": "Op"}


def test_header_that_only_compiles_as_c_is_imported_as_c(run_adopt):
    files = {
        "op.h": "enum Op { A = sizeof('a'), B };\nint class;\n",
        "a.c": f'#include "op.h"\nint get_cost(enum Op key) {{ {SWITCH} }}',
    }
    run = run_adopt(files)
    main_body = 'printf("%d%d%d", get_cost(4), get_cost(5), get_cost(1));'
    assert run.run_differential("a.c", main_body) == "120"
    assert "import" in run.schema["enums"]["Op"]
