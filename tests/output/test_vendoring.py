"""Selecting, pruning and checking outputs, also in a directory that schemas share."""

from generator import check, generate
from tests.output.support import capture_diagnostics, list_files, make_schema
from tests.support import (
    collect_errors,
    generate_outputs,
    get_rule_ids,
    read_tree,
    write_file,
    write_schema,
)


def test_obsolete_outputs_are_pruned_and_foreign_files_are_kept(tmp_path):
    options = {"out": tmp_path / "app", "only": ["c/*"]}
    write_file(tmp_path / "app/c/own.hpp", "hand-written")
    generate_outputs(tmp_path, make_schema("c/a.hpp", "c/old/b.hpp", "a.py"), **options)
    assert list_files(tmp_path / "app") == ["c/a.hpp", "c/old/b.hpp", "c/own.hpp"]
    generate_outputs(tmp_path, make_schema("c/a.hpp", "a.py"), **options)
    assert list_files(tmp_path / "app") == ["c/a.hpp", "c/own.hpp"]
    assert not (tmp_path / "app/c/old").exists() and not (tmp_path / "out").exists()


def test_only_includes_the_dependencies_of_a_selected_header(tmp_path):
    body = """
        enums: {Op: {members: {ADD: 0}}}
        outputs:
          ids.hpp: {define: [Op]}
          ids.py: {define: [Op]}
          c/names.hpp: {enums: [Op], source: names.cc}
    """
    out = generate_outputs(tmp_path, body, only=["c/*"])
    assert list_files(out) == ["c/names.hpp", "ids.hpp", "names.cc"]


def test_only_does_not_modify_unselected_outputs(tmp_path):
    out = generate_outputs(tmp_path, make_schema("a.hpp", "a.py", "b.py"))
    before = read_tree(out)
    body = make_schema("a.hpp", "a.py", members="ADD: 0, MUL: 1")
    after = read_tree(generate_outputs(tmp_path, body, only=["*.hpp"]))
    assert {name for name in before if before[name] != after[name]} == {"a.hpp"}
    assert get_rule_ids(collect_errors(tmp_path, body, only=["x/*"])) == ["only"]


def test_every_only_glob_must_match(tmp_path):
    (diagnostic,) = collect_errors(tmp_path, make_schema("a.py"), only=["*.py", "*.hh"])
    assert (diagnostic.rule, diagnostic.message) == ("only", "no output matches `*.hh`")


def test_only_matches_own_obsolete_outputs_but_not_those_of_other_schemas(tmp_path):
    out = generate_outputs(tmp_path, make_schema("a.py", "old.py"))
    diagnostics = collect_errors(tmp_path / "other", make_schema("b.py"), out=out, only=["a.py"])
    assert get_rule_ids(diagnostics) == ["only"]
    assert list_files(generate_outputs(tmp_path, make_schema("a.py"), only=["old.py"])) == ["a.py"]


def test_moved_schema_keeps_its_outputs_in_a_shared_directory(tmp_path):
    out = tmp_path / "out"
    generate(write_schema(tmp_path / "one", make_schema("a.py", "old.py")), out=out)
    generate(write_schema(tmp_path / "two", make_schema("b.py")), out=out)
    (tmp_path / "one").rename(tmp_path / "moved")
    generate(write_schema(tmp_path / "moved", make_schema("a.py")), out=out)
    assert list_files(out) == ["a.py", "b.py"]
    (diagnostic,) = collect_errors(tmp_path / "two", make_schema("a.py", "b.py"), out=out)
    assert "belongs to another schema" in diagnostic.message


def test_check_reports_outdated_missing_and_obsolete_files_without_writing(tmp_path):
    generate_outputs(tmp_path, make_schema("a.py", "old.py"))
    schema = write_schema(tmp_path, make_schema("a.py", "new.py") + "banner: New\n")
    before = read_tree(tmp_path)
    by_name = {item.where.file.name: item for item in capture_diagnostics(check, schema)}
    assert "+# New" in by_name["a.py"].diff
    assert by_name["new.py"].message.endswith("is missing")
    assert by_name["old.py"].message.endswith("is no longer generated")
    assert read_tree(tmp_path) == before
