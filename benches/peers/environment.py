"""What every benchmark script needs: its virtual environment, the Rust side, and a timer."""

import json
import os
import subprocess
import sys
import time
import venv
from pathlib import Path

PEERS = Path(__file__).resolve().parent
ROOT = PEERS.parent.parent
SCRATCH = ROOT / "target" / "peers"


def enter():
    """Starts the script again inside a virtual environment that holds the peers."""
    folder = SCRATCH / "venv"
    if os.environ.get("VIRTUAL_ENV") == str(folder):
        return
    python = folder / "bin" / "python"
    if not python.exists():
        venv.create(folder, with_pip=True)
    install = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*install, "-r", PEERS / "requirements.txt"], check=True)
    # These would pin OpenBLAS to an older kernel than the processor's best.
    pinned = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    variables = {name: value for name, value in os.environ.items() if name not in pinned}
    os.execve(python, [python, *sys.argv], {**variables, "VIRTUAL_ENV": str(folder), "PYTHONPATH": str(PEERS.parent)})


def run_rust(bench, *arguments):
    """Runs one of the Rust benchmarks, and gives the JSON that it prints."""
    return run_cargo("bench", "--features", "sparse", "--bench", bench, "--", *arguments)


def run_lightgbm(*arguments):
    """Likewise for the LightGBM adapter, whose first build takes minutes."""
    os.environ["CMAKE"] = str(Path(sys.executable).with_name("cmake"))
    manifest = ROOT / "crates" / "foldwise-lightgbm" / "Cargo.toml"
    # LightGBM itself is optimised in every profile, and `--release` would build it a second time.
    build = ["--manifest-path", manifest, "--all-features", "--config", "profile.dev.package.foldwise-lightgbm.opt-level=2"]
    return run_cargo("run", *build, "--example", "boost_grid", "--", *arguments)


def run_cargo(verb, *arguments):
    command = ["cargo", verb, "--quiet", *map(str, arguments)]
    return json.loads(subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)


def best_time(job, budget=1):
    """The job's result and its best time, over runs that take `budget` seconds. A quick job runs at least three times."""
    times = []
    while sum(times) < (10 * budget if len(times) < 3 else budget):
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return result, min(times)
