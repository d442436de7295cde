# A tag such as v0.2.0 builds the binaries and wheels, tries each on the example, and drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, name: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, name: linux-aarch64 }
          - { runner: macos-latest, name: macos-aarch64 }
          - { runner: windows-latest, name: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95

      - name: Build and try the binary
        run: |
          cargo build --release --locked -p diglot
          folder=diglot-${{ matrix.name }}
          mkdir -p dist "$folder/completions"
          cp target/release/diglot${{ matrix.suffix }} README.md LICENSE-* NOTICE "$folder"
          "$folder/diglot" mine examples/site --langs en,fr -o out
          "$folder/diglot" man "$folder/man"
          for shell in bash fish powershell zsh; do
            "$folder/diglot" completions "$shell" >"$folder/completions/diglot.$shell"
          done
          tar -czf "dist/$folder.tar.gz" "$folder"

      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist --target-dir target/wheel
          manylinux: "2_28"
          rust-toolchain: "1.95"
      - name: Try the wheel
        run: |
          pip install dist/*.whl
          diglot mine examples/site --langs en,fr -o from-command
          python -c "import diglot; assert list(diglot.mine('examples/site', 'en,fr', 'from-python').pairs())"

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  draft:
    needs: build
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
