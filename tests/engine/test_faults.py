"""Damage, crashes, full disks, interrupts and cold starts."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import naive
import pytest

import semkin
from semkin.errors import FileError
from semkin.taxonomy import knowledge_base

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")
COMPILED_SCORE = (
    "import semkin; "
    "print(semkin.from_edges([('a', 'c'), ('b', 'c')]).concepts"
    ".paired(['a'], ['b'], measure='path', dtype=float)[0])"
)


def start(code, **environment):
    return subprocess.Popen(
        [sys.executable, "-c", code],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


@pytest.fixture
def compiled(tmp_path):
    semkin.from_edges(naive.random_edges(0)).save(tmp_path / "graph.semkin")
    return tmp_path / "graph.semkin"


def scores(path):
    words = semkin.load(path).words
    return words.matrix(list(words)).tolist()


def test_damage_is_refused_by_name_or_changes_nothing(compiled):
    whole, expected, rng = compiled.read_bytes(), scores(compiled), random.Random(0)
    refusals = 0
    for trial in range(300):
        place, damaged = rng.randrange(8, len(whole)), compiled.with_name(f"{trial}.semkin")
        flipped = whole[:place] + bytes([whole[place] ^ 1 << rng.randrange(8)]) + whole[place + 1 :]
        damaged.write_bytes(flipped if trial % 3 else whole[:place])
        try:
            assert scores(damaged) == expected
            assert trial % 3, "a truncated file opened"
        except FileError as error:
            assert f"{trial}.semkin" in str(error)
            refusals += 1
    assert refusals > 200


def test_a_newer_format_is_refused(compiled, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(knowledge_base, "FORMAT_VERSION", knowledge_base.FORMAT_VERSION + 1)
        semkin.load(compiled).save(compiled)
    with pytest.raises(FileError, match=r"graph\.semkin.*upgrade"):
        semkin.load(compiled)


@posix
@pytest.mark.parametrize("write", ["wn.save(path)", "wn.words.matrix(['cat'] * 200, out=path)"])
@pytest.mark.parametrize("on_overflow", ["SIG_IGN", "SIG_DFL"])
def test_a_full_disk_or_a_kill_leaves_the_old_file(tmp_path, write, on_overflow):
    # Past the size limit a write fails or, with the default handler, the process is killed.
    (path := tmp_path / "out.semkin").write_text("old")
    process = start(
        f"import resource, semkin, signal; wn = semkin.wordnet(); path = {str(path)!r}; "
        f"signal.signal(signal.SIGXFSZ, signal.{on_overflow}); "
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); "
        f"resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)); {write}",
        SEMKIN_KERNELS="interpreted",
    )
    errors = process.communicate(timeout=120)[1]
    assert path.read_text() == "old"
    if on_overflow == "SIG_DFL":
        assert process.returncode == -signal.SIGXFSZ
    else:
        assert "out.semkin: cannot be written" in errors
        assert list(tmp_path.iterdir()) == [path]


@posix
def test_ctrl_c_stops_long_work():
    process = start(
        "import semkin, signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "words = semkin.wordnet().words; all = list(words); words.top_k(all[:300], all); "
        "import threading; threading.Timer(1, print, ['working'], {'flush': True}).start(); "
        "words.top_k(all * 30, all)"
    )
    try:
        assert process.stdout.readline() == "working\n"
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate(timeout=60)[1]
    finally:
        process.kill()


def test_a_first_answer_loads_nothing_heavy():
    process = start(
        "import json, semkin, sys; semkin.wordnet().words.explain('car', 'bus'); "
        "print(json.dumps(list(sys.modules)))",
        SEMKIN_KERNELS="auto",
    )
    loaded = set(json.loads(process.communicate()[0]))
    assert not loaded & {"numba", "scipy", "sklearn", "tqdm", "matplotlib"}


def test_eight_processes_on_a_cold_cache_and_then_a_damaged_one(tmp_path):
    def run(count):
        processes = [
            start(COMPILED_SCORE, SEMKIN_KERNELS="compiled", NUMBA_CACHE_DIR=tmp_path)
            for _ in range(count)
        ]
        assert [p.communicate(timeout=300) for p in processes] == [(f"{1 / 3}\n", "")] * count

    run(8)
    cached = list(tmp_path.rglob("*.nb[ic]"))
    assert cached
    for file in cached:
        file.write_bytes(file.read_bytes()[:50])
    run(1)
    log = start(
        COMPILED_SCORE, SEMKIN_KERNELS="compiled", NUMBA_CACHE_DIR=tmp_path, NUMBA_DEBUG_CACHE=1
    ).communicate(timeout=300)[0]
    assert "data loaded" in log
    assert "saved" not in log


def test_a_change_beside_a_kernel_outdates_its_machine_code(tmp_path):
    def compiles():
        code = (
            "import numpy as np, small; from semkin.engine.kernels.dispatch import Kernel; "
            "Kernel(small.first).run_compiled(np.ones(1))"
        )
        log, errors = start(code, PYTHONPATH=tmp_path, NUMBA_DEBUG_CACHE=1).communicate(timeout=300)
        assert not errors
        return "data saved" in log

    package = tmp_path / "semkin"
    shutil.copytree(
        Path(semkin.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__", "data")
    )
    (tmp_path / "small.py").write_text("def first(values):\n    return values[0]\n")
    assert (compiles(), compiles()) == (True, False)
    with (package / "engine" / "kernels" / "compiler.py").open("a") as source:
        source.write("# A later release\n")
    assert compiles()


@posix
def test_no_writable_place_for_the_kernel_cache(tmp_path):
    # Files where the folders belong stop even a superuser.
    package = tmp_path / "semkin"
    shutil.copytree(
        Path(semkin.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__", "data")
    )
    (blocked := package / "engine" / "kernels" / "__pycache__").touch()
    process = start(
        f"{COMPILED_SCORE}; print(semkin.__file__)",
        SEMKIN_KERNELS="compiled",
        PYTHONPATH=tmp_path,
        **dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], blocked),
    )
    assert process.communicate(timeout=300) == (f"{1 / 3}\n{package / '__init__.py'}\n", "")


def test_results_do_not_depend_on_the_hash_seed():
    code = (
        "import semkin; words = semkin.wordnet().words; "
        "print(words.nearest('dog', among=['hound', 'cads', 'frump', 'pawls']), "
        "words.sets.explain(['geese', 'cars', 'Dog'], ['ducks', 'bus']))"
    )
    outputs = {start(code, PYTHONHASHSEED=seed).communicate() for seed in (1, 2, 3)}
    assert len(outputs) == 1
    assert "geese ~ ducks" in outputs.pop()[0]
