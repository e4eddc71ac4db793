# Each hook runs on every commit: any file may be imported, and a filter would not see a deletion.
- id: opmap
  name: opmap
  description: Regenerate the outputs. Fails if one changes, or if git does not track it.
  entry: opmap generate --tracked
  # Without `stages`, a hook runs for every installed git hook, including `post-checkout`.
  stages: [pre-commit, pre-merge-commit, manual]
  <<: &hook
    language: python
    minimum_pre_commit_version: 3.2.0
    always_run: true
    pass_filenames: false
- id: opmap-check
  name: opmap check
  description: Fail if an output is out of date or untracked. Writes nothing.
  entry: opmap check --tracked
  stages: &read_only_stages [pre-commit, pre-merge-commit, pre-push, manual]
  <<: *hook
- id: opmap-verify
  name: opmap verify
  description: Fail if a vendored file is edited, missing or untracked. Needs no schema.
  entry: opmap verify --tracked
  stages: *read_only_stages
  <<: *hook
- id: opmap-audit
  name: opmap audit
  description: Fail if hand-written enums or tables have drifted. Needs no schema.
  entry: opmap audit
  stages: *read_only_stages
  <<: *hook
