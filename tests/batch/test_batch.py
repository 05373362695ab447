"""A job that is stopped at any point resumes, and touches only what is its own."""

import errno
import io
import os
import resource
import shutil
import signal
from pathlib import Path

import commands
import pytest
from commands import extract, raising, write_rows

from genie import DataError, read_document
from genie.batch.fingerprints import of_model
from genie.batch.output import Output
from genie.cli import main
from genie.data import read_rows

model = commands.model
FORMATS = ["r.jsonl", "out.tsv", "r.csv", "r.xlsx", "r.parquet", "r.html"]
TEXTS = [f"total {n}" for n in range(8)]
STORED = Path(__file__).parents[1] / "format1"


@pytest.fixture(autouse=True)
def data(model):
    rows = [{"id": n, "text": text} for n, text in enumerate(TEXTS)]
    write_rows([*rows[:2], {"id": "bad", "text": None}, *rows[2:]])


def stopped(model, *arguments):
    """Run a job as far as `total 5`."""
    model.before = raising(KeyboardInterrupt, at="total 5")
    assert extract(*arguments) == 130
    model.before, model.seen = lambda text: None, []


def assert_whole(out):
    """The output is that of a job that ran through, and nothing else is left."""
    assert extract("d.jsonl", "--out", f"whole/{out}") == 1
    read = Path.read_bytes
    if out.endswith(".xlsx"):  # it holds the time at which it was made
        read = lambda file: [(row.id, row.text, row.fields) for row in read_rows(file)]  # noqa: E731
    assert read(Path(out)) == read(Path("whole", out))
    assert not Path(f"{out}.partial").exists()


def killed(prepare, *arguments):
    """Run the command in a child process, which `prepare` sets up to die."""
    if not (child := os.fork()):
        try:
            prepare(lambda *_: os.kill(os.getpid(), signal.SIGKILL))
            extract(*arguments)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL


def die_after_a_move(die):
    move = Path.replace
    Path.replace = lambda draft, out: die(move(draft, out))


@pytest.mark.parametrize("out", FORMATS)
def test_a_killed_job_resumes_and_repeats_nothing(model, capsys, out):
    def die_at_five(die):
        model.before = lambda text: text == "total 5" and die()

    killed(die_at_five, "d.jsonl", "--out", out)
    rows = Path(out) if Path(out).exists() else Path(f"{out}.partial/rows.jsonl")
    rows.write_bytes(rows.read_bytes()[:-3])
    assert extract("d.jsonl", "--out", out) == 1
    assert model.seen == TEXTS[4:]
    assert "1 of 9 documents could not be read" in capsys.readouterr().err
    assert_whole(out)


def test_a_job_killed_as_its_table_appears_knows_it_for_its_own(model):
    killed(die_after_a_move, "d.jsonl", "--out", "r.csv")
    assert (extract("d.jsonl", "--out", "r.csv"), model.seen) == (1, [])
    assert_whole("r.csv")


@pytest.mark.parametrize("out", FORMATS)
def test_a_disk_that_fills_at_any_point_loses_nothing(model, capsys, out):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    for runs, room in enumerate([40, 250, 400, 1100, 2500, 4000, 10**6], 1):  # noqa: B007
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
        try:
            extract("d.jsonl", "--out", out)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
        if "Wrote 9 rows" in (err := capsys.readouterr().err):
            break
        assert os.strerror(errno.EFBIG) in err and "same command to resume" in err
    # Only the row in hand is lost with each run.
    assert runs > 3 and len(model.seen) < len(TEXTS) + runs
    assert_whole(out)


@pytest.mark.parametrize("out", ["r.jsonl", "r.csv"])
@pytest.mark.parametrize("changed", ["input", "fields", "checks", "options", "model"])
def test_another_job_does_not_resume(model, capsys, out, changed):
    shutil.copytree(STORED / "tagger", "m")
    arguments = ["d.jsonl", "-m", "m", "--out", out]
    stopped(model, *arguments)
    more = {"fields": "-f iban", "checks": "--check total>0", "options": "--locale de_DE"}
    arguments += more.get(changed, "").split()
    if changed == "input":
        Path("d.jsonl").write_text(Path("d.jsonl").read_text().replace("total 7", "total 9"))
    if changed == "model":
        shutil.copytree(STORED / "lstm", "m", dirs_exist_ok=True)
    files = {file: file.read_bytes() for file in Path().rglob("r*.jsonl")}
    assert (extract(*arguments), model.seen) == (1, [])
    assert f"the {changed} changed" in capsys.readouterr().err
    assert {file: file.read_bytes() for file in files} == files
    extract(*arguments, "--overwrite")
    assert (len(model.seen), len(read_rows(out))) == (8, 9)


def test_a_checkpoint_is_known_by_its_weights(tiny_base):
    shutil.copytree(tiny_base, "copy")
    assert of_model("copy") == of_model(str(tiny_base))
    weights = Path("copy/model.safetensors")
    weights.write_bytes(weights.read_bytes()[:-4] + b"1234")
    assert of_model("copy") != of_model(str(tiny_base))


def test_a_change_on_standard_input_is_seen(model, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"total 1")))
    stopped(model, "-", "d.jsonl", "--out", "r.jsonl")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"total 2")))
    extract("-", "d.jsonl", "--out", "r.jsonl")
    assert "the input changed at row 1" in capsys.readouterr().err


def test_the_same_command_resumes_with_overwrite_and_after_the_shell_adds_the_output(model):
    Path("r.jsonl").write_text("old")
    stopped(model, "d.jsonl", "--out", "r.jsonl", "--overwrite")
    extract("d.jsonl", "r.jsonl", "r.jsonl.partial", "--out", "r.jsonl", "--overwrite")
    assert model.seen == TEXTS[5:]
    assert_whole("r.jsonl")


@pytest.mark.parametrize("out", ["r.jsonl", "r.csv"])
@pytest.mark.parametrize("content", ["mine", "mine\n"])
def test_a_file_put_in_the_output_s_place_is_spared(model, out, content):
    stopped(model, "d.jsonl", "--out", out)
    Path(out).write_text(content)
    extract("d.jsonl", "--out", out)
    assert (Path(out).read_text(), model.seen) == (content, [])


def test_a_file_that_appears_during_the_job_is_spared(model, capsys):
    model.before = lambda text: Path("r.csv").write_text("mine")
    extract("d.jsonl", "--out", "r.csv")
    assert (Path("r.csv").read_text(), "r.csv exists" in capsys.readouterr().err) == ("mine", True)


def test_a_folder_with_the_work_folder_s_name_is_spared(capsys):
    Path("r.csv.partial").mkdir()
    Path("r.csv.partial/notes").write_text("mine")
    assert extract("a.txt", "--out", "r.csv", "--overwrite") == 1
    assert "not Genie's work folder" in capsys.readouterr().err


def test_a_file_manager_s_hidden_file_does_not_stop_resuming(model):
    stopped(model, "d.jsonl", "--out", "r.csv")
    Path("r.csv.partial/.DS_Store").touch()
    extract("d.jsonl", "--out", "r.csv")
    assert_whole("r.csv")


def test_side_files_are_spared_and_are_no_input(model, capsys):
    Path("in").mkdir()
    Path("in/a.txt").write_text("items oak")
    arguments = ["in", "-f", "items[].name", "--out", "in/r.csv"]
    Path("in/r.items.csv").write_text("mine")
    assert (extract(*arguments), model.seen) == (1, [])
    assert "r.items.csv exists" in capsys.readouterr().err
    assert extract(*arguments, "--overwrite") == 0
    assert "Wrote 1 row to in/r.csv, with in/r.items.csv." in capsys.readouterr().err
    assert read_rows("in/r.csv")[0].records == {"items": ({"name": "oak"},)}


def test_a_writer_that_fails_leaves_no_side_file():
    def write(rows, draft, out):
        draft.with_name("r.items.csv").write_text("half")
        raise OSError(errno.ENOSPC, "full")

    output = Output(Path("r.csv"), write, overwrite=False)
    with pytest.raises(DataError, match="resume"), output.claimed(), output.writing():
        output.add("1", "{}", {})
    assert [file.name for file in Path().glob("r.*")] == ["r.csv.partial"]


def test_a_job_killed_between_its_files_knows_them_for_its_own(model):
    arguments = [write_rows([{"text": "items oak"}]), "-f", "items[].name", "--out", "r.csv"]
    killed(die_after_a_move, *arguments)
    assert [file.name for file in Path().glob("r*.csv")] == ["r.items.csv"]
    assert (extract(*arguments), model.seen) == (0, [])
    assert read_rows("r.csv")[0].records == {"items": ({"name": "oak"},)}


def test_each_file_is_read_once_however_often_the_job_resumes(model, monkeypatch):
    names, read = [f"{n}.txt" for n in range(8)], []
    for name, text in zip(names, TEXTS, strict=True):
        Path(name).write_text(text)
    monkeypatch.setattr(
        "genie.data.inputs.read_document",
        lambda file: read.append(file.name) or read_document(file),
    )
    arguments = [*names[:2], write_rows({"file": name} for name in names[2:]), "--out", "r.jsonl"]
    stopped(model, *arguments)
    assert extract(*arguments) == 0
    assert read == names[:6] + names[5:]


def test_two_runs_at_once_are_refused(model, capsys):
    with Output(Path("r.jsonl"), None, overwrite=False).claimed():
        assert extract("a.txt", "--out", "r.jsonl", "--overwrite") == 1
        assert Path("r.jsonl.partial").is_dir()
    assert ("another run" in capsys.readouterr().err, model.loads) == (True, 0)


def test_rows_are_written_as_the_input_is_read(model):
    write_rows({"text": f"total {n}"} for n in range(50))
    written = []
    Path("r.jsonl").touch()
    model.before = lambda text: written.append(Path("r.jsonl").read_text().count("\n"))
    assert main(["extract", "d.jsonl", "-f", "total", "--out", "r.jsonl"]) == 0
    assert written == list(range(50))
