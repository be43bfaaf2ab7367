#!/usr/bin/env python3
"""Tests the same mutants as scripts/mutants in a fraction of the time, by compiling them all into one test program.

cargo-mutants lists them. Each function becomes a `match` over its mutated bodies, and $MUTANT picks one.
It edits the checkout in place and restores it, so leave the checkout alone meanwhile.

Usage: scripts/mutants-at-once.py [executor/gate | risk | dialogue/wake]
"""

import json
import os
import re
import signal
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

CRATE, _, MODULE = (sys.argv[1] if sys.argv[1:] else "executor/gate").partition("/")
SOURCE = Path("engine", CRATE, "src")
LIST = ["cargo", "mutants", "--list", "--json", f"--package=sayso-{CRATE}", f"--file={SOURCE / MODULE}/**"]
# Naming the root package too keeps every dependency's features as in an ordinary build, so none is rebuilt.
BUILD = ["cargo", "test", "--package=sayso", f"--package=sayso-{CRATE}", "--lib", "--no-run", "--message-format=json"]
QUICKLY = ["--skip=orderings", "--test-threads=1", "-Zunstable-options", "--fail-fast"]
TIMEOUT_SECONDS = 90
SWITCH = """
pub fn mutant() -> Option<usize> {
    static CHOSEN: std::sync::OnceLock<Option<usize>> = std::sync::OnceLock::new();
    *CHOSEN.get_or_init(|| std::env::var("MUTANT").ok()?.parse().ok())
}
"""


@dataclass(frozen=True, order=True)
class Mutant:
    file: Path
    block: tuple[int, int]
    """Where its function's body is in the file."""
    number: int
    name: str
    body: str
    returns: str


def read_mutant(number: int, listed: dict[str, Any]) -> Mutant:
    file, function = Path(listed["file"]), listed["function"]
    text = file.read_text()

    def offsets(span: dict[str, Any]) -> list[int]:
        ends = (span["start"], span["end"])
        return [sum(len(line) + 1 for line in text.split("\n")[: it["line"] - 1]) + it["column"] - 1 for it in ends]

    (start, end), (cut, resume) = offsets(function["span"]), offsets(listed["span"])
    opening = text.index("{\n", text.index("fn " + function["function_name"].split("::")[-1], start))
    body = text[opening:cut] + listed["replacement"] + text[resume:end]
    return Mutant(file, (opening, end), number, listed["name"], body, function["return_type"])


def as_arm(body: str, returns: str) -> str:
    """The arms of a `match` must have one type, which two iterators do not."""
    opaque = re.search(r"impl (Iterator<.*>)", returns)
    return f"Box::new({body}) as Box<dyn {opaque[1]}>" if opaque else body


def weave(originals: dict[Path, str], mutants: set[Mutant]) -> dict[tuple[str, int], Mutant]:
    """Writes the files, and returns the mutant that each of their lines belongs to."""
    owners = {}
    for file, text in originals.items():
        woven, copied = "", 0
        for (opening, end), group in groupby(sorted(it for it in mutants if it.file == file), lambda it: it.block):
            woven += text[copied:opening] + "{ match crate::mutant() {\n"
            for mutant in group:
                first = woven.count("\n")
                woven += f"Some({mutant.number}) => {as_arm(mutant.body, mutant.returns)},\n"
                owners |= {(str(file), line + 1): mutant for line in range(first, woven.count("\n"))}
            woven += f"_ => {as_arm(text[opening:end], mutant.returns)} }} }}"
            copied = end
        file.write_text(woven + text[copied:] + (SWITCH if file == SOURCE / "lib.rs" else ""))
    return owners


def build(originals: dict[Path, str], mutants: set[Mutant]) -> tuple[str, set[Mutant]]:
    """The test program, and the mutants in it: those that do not compile are taken out."""
    owners = weave(originals, mutants)
    built = subprocess.run(BUILD, stdout=subprocess.PIPE, text=True, check=False)
    reports = [json.loads(line) for line in built.stdout.splitlines()]
    if built.returncode == 0:
        return [it["executable"] for it in reports if it.get("executable")][-1], mutants
    errors = [it["message"] for it in reports if it.get("message", {}).get("level") == "error"]
    spans = [span for error in errors for span in error["spans"] if span["is_primary"]]
    spans += [span["expansion"]["span"] for span in spans if span["expansion"]]
    unviable = {owners[place] for it in spans if (place := (it["file_name"], it["line_start"])) in owners}
    if not unviable:
        sys.exit("".join(error["rendered"] for error in errors) + "error: the tests do not compile")
    return build(originals, mutants - unviable)


def test(program: str, number: int | None) -> str:
    """A mutant must be caught by its own module's quick tests, with no corpus."""
    environment = os.environ | {"MUTANT": str(number), "RUSTC_BOOTSTRAP": "1"}
    environment.pop("SAYSO_CORPUS", None)
    line = [program, f"{MODULE}::", *QUICKLY]
    try:
        ran = subprocess.run(line, env=environment, capture_output=True, timeout=TIMEOUT_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return "hung"
    return "caught" if ran.returncode else "missed"


def main() -> None:
    os.chdir(Path(__file__).resolve().parent.parent)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    mutants = {read_mutant(*listed) for listed in enumerate(json.loads(subprocess.check_output(LIST)))}
    originals = {file: file.read_text() for file in {it.file for it in mutants} | {SOURCE / "lib.rs"}}
    try:
        program, viable = build(originals, mutants)
    finally:
        for file, text in originals.items():
            file.write_text(text)
    if test(program, None) != "missed":
        sys.exit("error: the tests fail with no mutant")
    tally = Counter({"unviable": len(mutants - viable)})
    for mutant in sorted(viable):
        result = test(program, mutant.number)
        tally[result] += 1
        if result != "caught":
            print(result, mutant.name, flush=True)
    print(f"{len(mutants)} mutants:", ", ".join(f"{count} {result}" for result, count in tally.most_common()))
    sys.exit(tally["missed"] > 0)


if __name__ == "__main__":
    main()
