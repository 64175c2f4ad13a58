"""Debian's Gecode, MiniSat and SWI-Prolog.

sudoku finds a solution of each puzzle of sudoku/top95.txt, and queens all 14,200 placings of 12 queens, with no use of
symmetry. Both are stated with all-different constraints, and stating them is timed. Gecode takes the smallest domain
first, and its lowest value. All-different is domain consistent for sudoku, and only strikes out values for queens.

sat100 and sat250 decide SATLIB's files of that many symbols. Each is a process, so its start and parsing are timed.

reverse is the naive reversal of 30 items.
"""

import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from inputs import reference
from timing import best_of, main

HERE = Path(__file__).parent
GECODE_LIBRARIES = [f"-lgecode{part}" for part in ("int", "search", "kernel", "support")]
# On the large files these options make MiniSat four times as fast as its defaults.
MINISAT = ["minisat", "-verb=0", "-no-pre", "-no-luby", "-phase-saving=0"]
SATISFIABLE, UNSATISFIABLE = 10, 20


def words_from(*command):
    return subprocess.check_output(command, text=True).split()


def gecode(arguments, repeats):
    with TemporaryDirectory() as folder:
        program = Path(folder, "constraints")
        subprocess.check_call(["g++", "-O2", "-DNDEBUG", HERE / "constraints.cpp", "-o", program, *GECODE_LIBRARIES])
        runs = [words_from(program, *arguments) for _ in range(repeats)]
    version, _, solutions = runs[0]
    return f"gecode {version}", min(float(run[1]) for run in runs), {"solutions": int(solutions)}


def sudoku(threads, repeats):
    return gecode(["sudoku", reference("sudoku/top95.txt")], repeats)


def queens(threads, repeats):
    return gecode(["queens"], repeats)


def satisfiability(symbols, threads, repeats):
    files = sorted(reference("sat").glob(f"*uf{symbols}-*.cnf"))
    formulas = [file.read_bytes().partition(b"%")[0] for file in files]
    seconds, codes = best_of(
        repeats, lambda: [subprocess.run(MINISAT, input=text, capture_output=True).returncode for text in formulas]
    )
    assert codes == [UNSATISFIABLE if file.name.startswith("uuf") else SATISFIABLE for file in files]
    [version] = words_from("dpkg-query", "-W", "-f", "${source:Upstream-Version}", "minisat")
    return f"minisat {version}", seconds, {"files": len(files)}


def reverse(threads, repeats):
    runs = [words_from("swipl", "-O", "-g", "timed", "-t", "halt", HERE / "reverse.pl") for _ in range(repeats)]
    seconds = min(float(run[0]) for run in runs)
    return f"swi-prolog {words_from('swipl', '--version')[2]}", seconds, {"lips": int(runs[0][1]) / seconds}


CASES = {
    "sudoku": sudoku,
    "queens": queens,
    "sat100": partial(satisfiability, 100),
    "sat250": partial(satisfiability, 250),
    "reverse": reverse,
}

if __name__ == "__main__":
    main(__doc__, CASES)
