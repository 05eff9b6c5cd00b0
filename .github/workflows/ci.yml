name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container: rust:1.95.0-bookworm
    steps:
      - uses: actions/checkout@v4
        with:
          # The releases that today's code is checked against come from the history.
          fetch-depth: 0
      - run: git config --global --add safe.directory "$PWD"
      - run: rustup component add clippy rustfmt
      - run: cargo xtask test

  windows:
    runs-on: windows-2025
    timeout-minutes: 60
    env:
      CRATES: --workspace --all-features --exclude xtask --exclude xtask-bindings --exclude xtask-witness
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy
      - run: cargo clippy ${{ env.CRATES }} --all-targets -- -D warnings
      - name: Tests, on the embedded simulator
        run: cargo test ${{ env.CRATES }}
      - name: Device tests, through the simulator's DLL
        run: cargo xtask standin "$RUNNER_TEMP/sim" && ROCM_PATH="$RUNNER_TEMP/sim" cargo test ${{ env.CRATES }} --test hip --test sort
        env:
          ROCMKIT_TEST_RUNTIME: installed

  # A pull request's code must never reach a self-hosted machine, and without such a machine the
  # job would wait for ever. Set the repository variable AMD_RUNNER to `true` once there is one.
  amd:
    if: github.event_name != 'pull_request' && vars.AMD_RUNNER == 'true'
    runs-on: [self-hosted, amd-gpu]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: cargo xtask test --device amd
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: device-report
          path: target/device-report.txt
