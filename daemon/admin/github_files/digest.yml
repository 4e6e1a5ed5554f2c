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
      - uses: actions/cache@v4
        with:
          path: ~/.cache/paper-recommender
          key: papers-${{ github.run_id }}
          restore-keys: papers-

      - name: Install
        run: pip install --quiet --no-deps --requirement program/requirements.txt

      - name: Send what is due
        timeout-minutes: 45
        env:
          PYTHONPATH: program
@SECRETS@
        run: |
          export HF_HOME=~/.cache/paper-recommender/models
          export RECOMMEND_DATA_DIR=~/.cache/paper-recommender/data
          exec python -m daemon.cli once --profiles profiles --state state

      - name: Keep the state
        if: always() # or a failure after sending would forget what was sent
        run: |
          git config user.name paper-recommender
          git config user.email paper-recommender@localhost
          git add state
          git diff --cached --quiet && exit
          git commit --quiet --message "Keep the state"
          for _ in 1 2 3; do
            git pull --quiet --rebase --strategy-option=theirs && git push --quiet && exit
            sleep 10
          done
          exit 1
