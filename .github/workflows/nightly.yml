# A nightly campaign in shards. The merge job gives the verdict. See docs/machines.md.
name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      time:
        description: How long each shard runs, up to 5h
        default: 30m

permissions: {}

# Each night starts from the corpus of the last.
concurrency: crosscall-nightly

defaults:
  run:
    shell: bash

env:
  TARGETS: x86_64 aarch64
  SHARDS: 4 # for each target
  FUZZ_TIME: ${{ inputs.time || '30m' }}
  BASELINE: crosscall-baseline.json

jobs:
  # A matrix cannot read env, and the merge must know which shards to expect.
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - id: plan
        run: |
          matrix=$(jq -cn '{target: env.TARGETS | split(" "), shard: [range(env.SHARDS | tonumber)]}')
          echo "matrix=$matrix" >>"$GITHUB_OUTPUT"

  fuzz:
    needs: plan
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    env:
      TARGET: ${{ matrix.target }}
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Build
        run: scripts/build
      - uses: actions/cache/restore@v5
        with:
          path: kept-corpus
          key: crosscall-corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: crosscall-corpus-
      - name: Fuzz
        # Short of the job's own limit, so that what was found is still uploaded.
        timeout-minutes: 330
        run: |
          # Name your compilers here, such as: options=(-c 'gcc -O2' -c 'trunk=/opt/llvm/bin/clang -O2')
          options=()
          if [ -f "$BASELINE" ]; then
            options+=(--baseline "$BASELINE")
          fi
          out=shards/$TARGET-$SHARD
          mkdir -p kept-corpus "$out/corpus"
          # A shard prunes only its own target's files, and would bring the others back.
          find kept-corpus -name "$TARGET-*" -exec cp -t "$out/corpus" {} +
          # Status 1 means findings, which the merge reports.
          build/crosscall fuzz --target "$TARGET" --shard "$SHARD/$SHARDS" --seed "$GITHUB_RUN_ID" \
            --time "$FUZZ_TIME" --out "$out" "${options[@]}" || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.target }}-${{ matrix.shard }}
          path: shards
          overwrite: true
          retention-days: 7

  merge:
    needs: fuzz
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Build
        run: scripts/build
      - uses: actions/cache/restore@v5
        with:
          path: kept-corpus
          key: crosscall-corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: crosscall-corpus-
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - name: Merge
        run: |
          folders=()
          mkdir -p kept-corpus
          for target in $TARGETS; do
            for ((shard = 0; shard < SHARDS; shard++)); do
              out=shards/$target-$shard
              folders+=("$out")
              # A lost shard stands as a run that did not end: the night is red and keeps its corpus.
              if [ ! -d "$out" ]; then
                mkdir -p "$out/corpus"
                find kept-corpus -name "$target-*" -exec cp -t "$out/corpus" {} +
              fi
            done
          done
          status=0
          build/crosscall merge "${folders[@]}" --out crosscall-out || status=$?
          if [ -f crosscall-out/summary.md ]; then
            cat crosscall-out/summary.md >>"$GITHUB_STEP_SUMMARY"
            rm -r kept-corpus
            cp -r crosscall-out/corpus kept-corpus
          fi
          exit "$status"
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() }}
        with:
          path: kept-corpus
          key: crosscall-corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: crosscall-out
          path: crosscall-out
          overwrite: true
