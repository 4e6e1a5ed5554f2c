name: Paper digest

on:
  # In UTC. A run may start hours late or not at all; each sends whatever is due by then.
  schedule:
@SCHEDULE@
  workflow_dispatch:

permissions:
  contents: write

# Two runs must never share the state.
concurrency:
  group: digest
  cancel-in-progress: false

jobs:
  digest:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.ref }} # the branch as it is now, with the state of a run that just ended

      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: program/requirements.txt

      # Only what can be rebuilt: the model, and the vectors of recent papers.
      - uses: actions/cache@v5
        with:
          path: ~/.cache/paper-recommender
          key: papers-${{ github.run_id }}
          restore-keys: papers-

      # The state of an earlier run that could not push it.
      - uses: actions/cache/restore@v5
        with:
          path: ~/unpushed
          key: unpushed-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: unpushed-

      - name: Install
        run: |
          pip install --quiet --no-deps --requirement program/requirements.txt@PYTORCH@

      # If this fails, nothing is sent, since the next run would send it again.
      - name: Check that the state can be pushed
        env:
          PYTHONPATH: program
        run: python -m daemon.cli sync --state state --unpushed ~/unpushed

      - name: Send what is due
        timeout-minutes: 45
        env:
          PYTHONPATH: program@VARIABLES@
        run: |
          export HF_HOME=~/.cache/paper-recommender/models
          export RECOMMEND_DATA_DIR=~/.cache/paper-recommender/data
          exec python -m daemon.cli once --profiles profiles --state state

      - name: Keep the state
        if: always() # or a failure after sending would forget what was sent
        env:
          PYTHONPATH: program
        run: python -m daemon.cli sync --state state --unpushed ~/unpushed

      - uses: actions/cache/save@v5
        if: always()
        with:
          path: ~/unpushed
          key: unpushed-${{ github.run_id }}-${{ github.run_attempt }}
