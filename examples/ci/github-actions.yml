# Copy to .github/workflows/performance.yml, and set the repository variable HPCRUN_REPOSITORY to
# the address from which git can clone hpcrun.
name: Performance

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      - uses: actions/setup-node@v4
        with:
          node-version: 22

      - name: Install MPI
        run: |
          sudo apt-get update -q
          sudo apt-get install -q -y --no-install-recommends openmpi-bin libopenmpi-dev

      - name: Install hpcrun
        env:
          HPCRUN_REPOSITORY: ${{ vars.HPCRUN_REPOSITORY }}
        run: |
          git clone --depth 1 "${HPCRUN_REPOSITORY:?set this repository variable}" "$RUNNER_TEMP/hpcrun"
          make -C "$RUNNER_TEMP/hpcrun"
          echo "$RUNNER_TEMP/hpcrun/bin" >> "$GITHUB_PATH"

      # The summary also appears on the run's page.
      - name: Check
        env:
          # A push is compared with what the branch was before. A pull request is checked out as a
          # merge into its target, which is the first parent.
          BASE: ${{ github.event_name == 'push' && !github.event.created && github.event.before || 'HEAD^' }}
        run: |
          git cat-file -e "$BASE" || git fetch --no-tags --depth 1 origin "$BASE"
          hpcrun check --against "$BASE" --threshold 10% --budget 120s \
            --summary reports/summary.md --junit reports/junit.xml \
            --benchmark-json reports/benchmarks.json

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: performance
          path: reports/
