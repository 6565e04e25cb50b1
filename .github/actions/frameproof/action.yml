name: frameproof
description: Tests the pictures and the speed of a change against its base, and reports both in the job's summary.

inputs:
  suite:
    description: The suite, from the root of the repository.
    default: suite.json
  build:
    description: Bash commands that build the engine. They run in the root of the change, and in that of the base.
    default: ''
  base:
    description: A branch or a commit. The base is the last commit that the change shares with it.
    default: ${{ github.base_ref || github.event.merge_group.base_sha || github.event.before }}
  goldens:
    description: With true, pictures are compared with the suite's goldens, and not with what the base draws.
    default: 'false'
  checks:
    description: test, bench or both.
    default: test bench
  test-arguments:
    description: More arguments for frameproof test. Quotes group words, and nothing is expanded.
    default: ''
  bench-arguments:
    description: More arguments for frameproof bench.
    default: ''
  release:
    description: The tag of the release to install. By default it is the action's own ref. Any other ref is built from source.
    default: ''
  program:
    description: A frameproof that is already on the runner, in place of a release.
    default: ''
  artifact:
    description: The name under which frameproof-results is uploaded. Each job of a matrix needs its own.
    default: frameproof-${{ github.job }}-${{ runner.os }}

runs:
  using: composite
  steps:
    - uses: actions/cache/restore@v5
      id: cache
      with:
        path: ${{ runner.temp }}/frameproof-cache
        key: ${{ inputs.artifact }}-${{ github.sha }}
        restore-keys: ${{ inputs.artifact }}-
    - name: Compare the change with its base
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/run"
      env:
        INPUT_SUITE: ${{ inputs.suite }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_GOLDENS: ${{ inputs.goldens }}
        INPUT_CHECKS: ${{ inputs.checks }}
        INPUT_TEST_ARGUMENTS: ${{ inputs.test-arguments }}
        INPUT_BENCH_ARGUMENTS: ${{ inputs.bench-arguments }}
        INPUT_RELEASE: ${{ inputs.release }}
        INPUT_PROGRAM: ${{ inputs.program }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
    - uses: actions/upload-artifact@v7
      if: ${{ !cancelled() }}
      with:
        name: ${{ inputs.artifact }}
        path: frameproof-results
    - uses: actions/cache/save@v5
      if: ${{ !cancelled() && steps.cache.outputs.cache-hit != 'true' }}
      with:
        path: ${{ runner.temp }}/frameproof-cache
        key: ${{ steps.cache.outputs.cache-primary-key }}
