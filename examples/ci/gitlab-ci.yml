# Copy to .gitlab-ci.yml, and set the CI/CD variable HPCRUN_REPOSITORY to the address from which
# git can clone hpcrun.
performance:
  image: node:22-bookworm
  timeout: 20m
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - apt-get update -q
    - apt-get install -q -y --no-install-recommends openmpi-bin libopenmpi-dev
    - tools=$(mktemp -d)
    - git clone --depth 1 "${HPCRUN_REPOSITORY:?set this CI/CD variable}" "$tools/hpcrun"
    - make -C "$tools/hpcrun"
    - export PATH="$tools/hpcrun/bin:$PATH"
  script:
    # A merged results pipeline is compared with its target, any other with the merge base.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    # The runner's shallow clone may lack it.
    - git cat-file -e "$base" || git fetch --no-tags --depth 1 origin "$base"
    - >
      hpcrun check --against "$base" --threshold 10% --budget 120s
      --summary reports/summary.md --junit reports/junit.xml
      --benchmark-json reports/benchmarks.json
  artifacts:
    when: always
    paths: [reports/]
    reports:
      junit: reports/junit.xml
