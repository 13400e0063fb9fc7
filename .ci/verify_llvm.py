#!/usr/bin/env python3
"""Checks that LLVM's verifier accepts the `-emit-llvm` output of every DXIL case that must compile.

Usage: verify_llvm.py COMPILER CORPUS_FOLDER [REPOS]. It needs LLVM 22's `opt`, and the corpus tools on PYTHONPATH.
"""

import subprocess
import sys
from pathlib import Path

import cases


def fault(compiler: Path, case: cases.Case) -> str | None:
    """What is wrong with the case's module."""
    command = [str(compiler), *case.args, "-emit-llvm", case.file]
    printed = subprocess.run(command, cwd=case.root, capture_output=True, check=False)
    if printed.returncode != 0:
        return printed.stderr.decode(errors="replace")
    verifier = ["opt", "-passes=verify", "-disable-output"]
    verified = subprocess.run(verifier, input=printed.stdout, capture_output=True, check=False)
    return verified.stderr.decode(errors="replace") if verified.returncode != 0 else None


def main(compiler: str, corpus: str, repos: str | None = None) -> int:
    loaded = cases.load(Path(corpus), Path(repos) if repos else None)
    wanted = [case for case in loaded if case.group.startswith("dxil/") and not case.must_fail]
    faults = [f"{case}\n{text}" for case in wanted if (text := fault(Path(compiler).resolve(), case))]
    print(*faults, f"{len(faults)} faults in {len(wanted)} cases", sep="\n")
    return 1 if faults or not wanted else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
