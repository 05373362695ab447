"""`genie extract --ray`, on a real Ray that the command starts on this machine."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from commands import NextWord, raising

from genie import Box, Document, Extractor, OptionError
from genie.batch.cluster import Pool, choose_pool, joined
from genie.cli import main
from genie.documents.document import Page, WordBox

MODEL = Path(__file__).parents[1] / "format1/tagger-bilstm"
GB = 10**9


def descendants(command, title=""):
    found = []
    for process in psutil.Process(command.pid).children(recursive=True):
        with suppress(psutil.Error):
            if title in " ".join(process.cmdline()):
                found.append(process)
    return found


def test_a_resumed_job_outlives_a_worker_and_gives_the_values_of_one_process(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["Anna", "Ben", "Cara"]
    texts = [f"pay by {n % 28 + 1} March 2026\nfrom {names[n % 3]}'s city" for n in range(5000)]
    rows = [{"id": n, "text": None if n == 300 else text} for n, text in enumerate(texts)]
    Path("d.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    expected = [result.fields for result in Extractor.load(MODEL).read_many(texts)]
    assert len({json.dumps(fields) for fields in expected}) > 10
    expected[300] = {}

    arguments = ["extract", "d.jsonl", "-m", str(MODEL), "--out", "r.jsonl"]
    read_many = Extractor.read_many

    def interrupted(extractor, texts, **asked):
        yield from read_many(extractor, [next(texts) for _ in range(50)])
        raise KeyboardInterrupt

    monkeypatch.setattr(Extractor, "read_many", interrupted)
    assert main(arguments) == 130
    resumed_at = Path("r.jsonl").stat().st_size

    arguments = [sys.executable, "-m", "genie", *arguments, "--ray", "--workers", "2"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as command:
        try:
            deadline = time.monotonic() + 300
            while command.poll() is None and Path("r.jsonl").stat().st_size == resumed_at:
                assert time.monotonic() < deadline, "Ray is stuck"
                time.sleep(0.02)
            assert command.poll() is None, command.stderr.read()
            # The worker that has done the most is the one that holds unanswered chunks.
            workers = descendants(command, "ray::MapWorker")
            max(workers, key=lambda worker: worker.cpu_times().user).kill()
            assert len(workers) == 2
            assert Path("r.jsonl").read_text().count("\n") < len(texts)
            assert not descendants(command, "dashboard/dashboard.py")
            listening = {
                connection.laddr.ip.removeprefix("::ffff:")
                for process in descendants(command, "gcs_server")
                for connection in process.net_connections("tcp")
            }
            assert listening and listening <= {"127.0.0.1", "::1"}
            err = command.communicate(timeout=300)[1]
        finally:
            command.kill()
    assert (command.returncode, "Resuming after 50 rows" in err) == (1, True), err
    written = [json.loads(line) for line in Path("r.jsonl").read_text().splitlines()]
    assert [(row["id"], row["fields"]) for row in written] == list(enumerate(expected))


@pytest.mark.parametrize(
    ("resources", "workers", "device", "has_cuda", "pool"),
    [
        ({"CPU": 8, "memory": 100 * GB}, None, None, None, Pool(8, "cpu")),
        ({"CPU": 8, "memory": 8 * GB}, None, None, None, Pool(2, "cpu")),
        ({"CPU": 8, "GPU": 2, "memory": 100 * GB}, None, None, lambda: True, Pool(2, None)),
        ({"CPU": 8, "GPU": 2, "memory": 100 * GB}, None, None, lambda: False, Pool(8, "cpu")),
        ({"CPU": 8, "GPU": 2, "memory": 100 * GB}, None, "cpu", None, Pool(8, "cpu")),
        ({}, 20, None, None, Pool(20, "cpu")),
    ],
)
def test_workers_follow_the_cluster(resources, workers, device, has_cuda, pool):
    assert choose_pool(resources, workers, device, 3 * GB, has_cuda) == pool


@pytest.mark.parametrize("gpus", [0, 1])
def test_a_gpu_is_not_waited_for_in_vain(gpus):
    with pytest.raises(OptionError, match="no GPU"):
        choose_pool({"CPU": 8, "GPU": gpus}, None, "cuda", GB, lambda: False)


def test_a_ray_that_could_contact_outside_addresses_is_not_started(monkeypatch):
    monkeypatch.setattr("os.environ", os.environ.copy())
    monkeypatch.delattr("ray._private.node.Node.start_api_server")
    monkeypatch.setattr("ray.init", lambda *_, **__: pytest.fail("Ray was started"))
    with pytest.raises(OptionError, match=r"^Genie cannot keep"), joined("local", None, None):
        pass


def test_local_ray_is_kept_to_this_machine_and_a_failed_start_is_explained(monkeypatch):
    def init(address, **options):
        started.update(os.environ, **options)
        raise Exception("The current node timed out.")

    started = {}
    monkeypatch.setattr("os.environ", os.environ.copy())
    monkeypatch.setattr("ray.init", init)
    monkeypatch.setattr("ray._private.node.Node.start_api_server", pytest.fail)
    with pytest.raises(OptionError, match="did not start: The cur"), joined("local", None, None):
        pass
    sys.modules["ray._private.node"].Node.start_api_server("the dashboard's process was started")
    assert (started["resources"], started["include_dashboard"]) == ({"TPU": 0}, False)
    assert started["RAY_USAGE_STATS_ENABLED"] == started["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] == "0"


def test_a_worker_gets_whole_documents_and_returns_a_fault_as_a_row(monkeypatch, vocabulary):
    from genie.batch.actors import Settings, Worker, dumps, loads

    model, box = NextWord(vocabulary), Box(1, 0.1, 0.2, 0.3, 0.4)
    model.before = raising(KeyError("x"), at="bad")
    monkeypatch.setattr("genie.extractor.load_model", model.load)
    monkeypatch.setattr("torch.set_num_threads", lambda count: None)
    scan = Document("total 9", [Page(0, 7)], [WordBox(6, 7, box)], ("a chart",))
    settings = Settings.of(str(MODEL), {}, {"fields": ["total"], "checks": ["total > 10"]})
    answered = Worker(settings, "cpu")({"chunk": dumps([Document("bad"), scan])})
    fault, result = loads(answered["chunk"])
    assert "KeyError" in fault.reason
    assert (result.evidence["total"][0].boxes, result.unread) == ((box,), ("a chart",))
    assert result.checks == {"total > 10": False}


def test_mistakes_are_named_before_ray_starts(capsys, monkeypatch):
    assert main(["extract", "-f", "total", "--ray", __file__]) == 1
    assert "Put --ray last" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "ray", None)
    assert main(["extract", "--text", "total 1", "-f", "total", "--ray"]) == 1
    assert 'needs the "ray" extra' in capsys.readouterr().err
