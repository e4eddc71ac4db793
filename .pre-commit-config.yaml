# The hooks of .pre-commit-hooks.yaml, run from the working tree so that they see changes to the
# generator too. Commit from an environment that has its dependencies.
default_stages: [pre-commit, pre-merge-commit, manual]
repos:
  - repo: local
    hooks:
      - id: opmap
        name: opmap
        entry: python -m generator generate --tracked
        <<: &hook
          language: system
          always_run: true
          pass_filenames: false
      - id: opmap-verify
        name: opmap verify
        entry: python -m generator verify --tracked generated
        <<: *hook
