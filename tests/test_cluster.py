"""A real one-node Slurm on loopback, and Snakemake."""

import getpass
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from conftest import BINARY, EN, FR, ROOT, write_site

CORPUS = ["en-fr.tmx", "en-fr.tsv", "en-fr.pages.tsv", "en-fr.lexicon.tsv", "losses.tsv"]
INPUTS = [f"{number}.jsonl" for number in range(6)]

# Holds up the one task that has a marked sentence, for as long as the file `hold` exists.
TRANSLATOR = """#!/bin/sh
text=$(cat)
case "$text" in *7005*)
  if [ -e hold ]; then
    echo "$SLURM_ARRAY_JOB_ID"_"$SLURM_ARRAY_TASK_ID" > held.new && mv held.new held
    sleep 600
  fi
esac
printf '%s\\n' "$text"
"""


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.2)


def output(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def slurm(monkeypatch):
    """Its partition is hidden, and its arrays hold only three tasks, so a run must cut its own."""
    host, user = socket.gethostname(), getpass.getuser()
    # The daemons listen on the address of the host's name.
    assert socket.gethostbyname(host).startswith("127."), "the host name must resolve to loopback"
    folder, host = Path(tempfile.mkdtemp()), host.split(".")[0]
    folder.chmod(0o755)
    settings = {
        "ClusterName": "test",
        "SlurmctldHost": f"{host}({socket.gethostbyname(socket.gethostname())})",
        "SlurmctldPort": free_port(),
        "SlurmdPort": free_port(),
        "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",
        "SlurmUser": user,
        "SlurmdUser": user,
        "AuthInfo": f"socket={folder}/munge.sock",
        "StateSaveLocation": folder,
        "SlurmdSpoolDir": folder,
        "SlurmctldPidFile": folder / "controller.pid",
        "SlurmdPidFile": folder / "node.pid",
        "ProctrackType": "proctrack/linuxproc",
        "TaskPlugin": "task/none",
        "SelectType": "select/cons_tres",
        "SelectTypeParameters": "CR_CPU",
        "SchedulerParameters": "batch_sched_delay=0,sched_interval=1",
        "SlurmdParameters": "config_overrides",
        "MaxArraySize": 3,
        "NodeName": f"{host} NodeAddr={socket.gethostbyname(host)} CPUs=4 RealMemory=4000",
        "PartitionName": "batch Nodes=ALL State=UP Hidden=YES",
    }
    (folder / "slurm.conf").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
    monkeypatch.setenv("SLURM_CONF", str(folder / "slurm.conf"))
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:/usr/sbin")
    subprocess.run(["mungekey", "--create", f"--keyfile={folder}/munge.key"], check=True)
    files = {"key-file": "key", "socket": "sock", "pid-file": "pid", "seed-file": "seed"}
    munged = ["munged", "-F", *(f"--{flag}={folder}/munge.{it}" for flag, it in files.items())]
    daemons = [subprocess.Popen(munged)]
    try:
        wait_for((folder / "munge.sock").exists)
        daemons += [subprocess.Popen([name, "-D"]) for name in ["slurmctld", "slurmd"]]
        wait_for(lambda: output("sinfo", "-a", "-h", "-o", "%t") == "idle")
        yield
    finally:
        subprocess.run(["scancel", "--partition=batch"])
        for daemon in reversed(daemons):
            daemon.terminate()
            daemon.wait()
        shutil.rmtree(folder)


@pytest.fixture
def sites(tmp_path):
    for number, name in enumerate(INPUTS):
        pages = {
            f"http://site{number}.example/{lang}/a": [
                it.replace("1874", f"700{number}") for it in text
            ]
            for lang, text in [("en", EN), ("fr", FR)]
        }
        write_site(tmp_path / name, pages)


def corpus(folder):
    return [(folder / name).read_bytes() for name in CORPUS]


def test_a_killed_task_is_named_and_resubmitted_alone(slurm, sites, diglot, tmp_path):
    (tmp_path / "translate.sh").write_text(TRANSLATOR)
    mine = ["mine", *INPUTS, "--langs", "en,fr", "--translate", "sh translate.sh"]
    diglot(*mine, "-o", "local")
    out = "it's 100% out"
    submit = [*mine, "-o", out, "--slurm", "--shards", 4, "--partition", "batch", "--time", 9]
    submit += ["--memory", "500M"]

    (tmp_path / "hold").touch()
    # Jobs that wait are replaced when Slurm's flags change.
    diglot(*submit, "--sbatch=--hold")
    diglot(*submit)
    wait_for((tmp_path / "held").exists)
    task = (tmp_path / "held").read_text().strip()
    assert output("squeue", "-a", "-h", "-j", task, "-o", "%P %l %m") == "batch 9:00 500M"
    assert "is in the queue" in diglot(*submit).stderr
    assert "another run is using" in diglot(*mine, "-o", out, check=False).stderr
    assert diglot("status", out).stdout.endswith("Under way.\n")

    subprocess.run(["scancel", task], check=True)
    # No job is left waiting for the one that was killed.
    wait_for(lambda: output("squeue", "-a", "-h") == "")
    status = diglot("status", out, check=False)
    [failure] = [line for line in status.stdout.splitlines() if " failed: " in line]
    shard, log = failure.removeprefix("learn shard ").split(" failed: ")
    assert status.returncode == 1 and "CANCELLED" in Path(log).read_text()

    (tmp_path / "hold").unlink()
    jobs = [line.split(":")[0] for line in diglot(*submit).stderr.splitlines()]
    assert jobs[:2] == [f"learn, shards {shard}", "pool"]
    wait_for(lambda: output("squeue", "-a", "-h") == "")
    assert diglot("status", out).stdout.endswith("Finished.\n")
    assert corpus(tmp_path / out) == corpus(tmp_path / "local")
    assert "nothing to submit" in diglot(*submit).stderr

    # A filter costs only the steps that obey it.
    before = corpus(tmp_path / "local")
    diglot(*mine, "-o", "local", "--drop", "near-duplicate")
    jobs = diglot(*submit, "--drop", "near-duplicate").stderr.splitlines()[:-1]
    steps = {job.split(":")[0].split(",")[0] for job in jobs}
    assert steps == {"gather", "dedup", "render", "merge"}
    wait_for(lambda: output("squeue", "-a", "-h") == "")
    assert corpus(tmp_path / out) == corpus(tmp_path / "local") != before


def test_the_filters_of_a_profile_hide_no_job_and_revive_none(slurm, sites, diglot, monkeypatch):
    submit = ["mine", *INPUTS, "--langs", "en,fr", "-o", "out", "--slurm", "--shards", 1]
    submit += ["--partition", "batch", "--sbatch=--hold"]
    monkeypatch.setenv("SQUEUE_NAMES", "other")
    monkeypatch.setenv("SCANCEL_NAME", "other")
    diglot(*submit)
    assert "is in the queue" in diglot(*submit).stderr
    diglot(*submit, "--time", 9)
    monkeypatch.delenv("SQUEUE_NAMES")
    monkeypatch.delenv("SCANCEL_NAME")
    assert output("squeue", "-a", "-h", "-o", "%l").split() == ["9:00"] * 10

    subprocess.run(["scancel", "--partition=batch"], check=True)
    monkeypatch.setenv("SQUEUE_STATES", "all")
    assert "is not in the queue" in diglot("status", "out", check=False).stdout


def test_the_snakefile_gives_the_bytes_of_a_local_run(sites, diglot, tmp_path, monkeypatch):
    (tmp_path / "run.toml").write_text(f"inputs = {INPUTS}\nlangs = ['en', 'fr']\n")
    diglot("mine", "--config", "run.toml", "-o", "local")
    (tmp_path / "diglot").symlink_to(BINARY)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    snakemake = ["snakemake", "--snakefile", ROOT / "examples/Snakefile", "--cores", "2"]
    config = ["--config", "settings=run.toml", "out=out", "shards=3"]
    subprocess.run([*snakemake, *config], cwd=tmp_path, check=True)
    assert corpus(tmp_path / "out") == corpus(tmp_path / "local")
