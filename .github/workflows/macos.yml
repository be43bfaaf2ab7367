name: macOS

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: macos-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_TARGET_DIR: ${{ github.workspace }}/target
  SAYSO_MODELS: ${{ github.workspace }}/target/models
  MACOSX_DEPLOYMENT_TARGET: "14.2"

jobs:
  build-and-test:
    runs-on: macos-15
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: |
          rustup toolchain install 1.96.0 --profile minimal --component clippy
          rustup default 1.96.0
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
          key: macos-1.96.0-${{ hashFiles('Cargo.lock') }}
          restore-keys: macos-1.96.0-
      - name: Lint
        run: cargo clippy --locked --workspace --all-targets -- -D warnings
      - name: Fetch the on-device models
        run: cargo run --locked -- models --all
      # The tests' Python packages need a newer one than Apple's.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Test
        run: cargo test --locked --workspace --no-fail-fast
      - name: Package
        env:
          # Ad hoc: a runner has no permissions to keep, and nobody to unlock a keychain.
          SAYSO_SIGNING_IDENTITY: "-"
        run: |
          scripts/package
          plutil -lint dist/Sayso.app/Contents/Info.plist
          dist/Sayso.app/Contents/MacOS/sayso check
      # Only a report, since it depends on the permissions that the runner happens to have.
      - name: Self-test on the runner's own apps
        continue-on-error: true
        timeout-minutes: 15
        run: dist/Sayso.app/Contents/MacOS/sayso selftest
