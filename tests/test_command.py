import csv
import json
import shutil
import subprocess
import sys
import sysconfig

import graphscore as gs
import numpy as np
import pytest
from graphscore._cli import main

from . import families

FILES = families.FIXTURES / "files"
ASIA, ASIA_CPDAG = families.FIXTURES / "networks/asia.csv", FILES / "bnlearn_arcs_asia_cpdag.csv"
SACHS, LINGAM = FILES / "cdt_cyto_full_target.csv", FILES / "pandas_lingam_sachs_col_to_row.csv"


@pytest.fixture
def run(capsys):
    def call(*arguments):
        assert main(list(map(str, arguments))) == 0
        return capsys.readouterr().out

    return call


def strict_json(text):
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


def test_graphs(run, tmp_path):
    same, other = strict_json(
        run("graphs", ASIA, ASIA, ASIA_CPDAG, "--distance", "sid", "--format", "json")
    )
    assert (same["shd"], same["sid"], same["notes"]) == (0, 0, "")
    assert (other["estimate"], other["shd"], other["estimate_kind"], other["sid"]) == (
        str(ASIA_CPDAG),
        3,
        "cpdag",
        None,
    )
    assert other["notes"].startswith("sid: estimate must be a DAG")
    table = run(
        "graphs", ASIA, ASIA_CPDAG, "--level", "cpdag", "--plot", tmp_path / "diff.png"
    ).splitlines()
    assert table[0] == "1 estimate at level cpdag (truth: dag)"
    assert table[2].split()[-8:-6] == ["cpdag", "0"]
    assert (tmp_path / "diff.png").read_bytes().startswith(b"\x89PNG")


def test_each_side_has_its_own_reading_options(run):
    record = families.learner("sachs_cdt_real_DirectLiNGAM_0")[0]
    (row,) = csv.DictReader(
        run(
            "graphs", SACHS, LINGAM, "--estimate-direction", "column_to_row", "--format", "csv"
        ).splitlines()
    )
    assert int(row["shd"]) == record["peer_values"]["causallearn.SHD"]
    arguments = (
        FILES / "causallearn_fci_sachs_savetxt.txt",
        SACHS,
        "--truth-coding",
        "causal_learn",
        "--nodes",
        ",".join(record["nodes"]),
    )
    assert strict_json(run("graphs", *arguments, "--format", "json"))[0]["shd"] == 30


def test_precision_gives_a_reason_for_each_null(run, tmp_path):
    np.save(tmp_path / "truth.npy", np.eye(11))
    np.savetxt(tmp_path / "negative.txt", -np.eye(11))
    glasso, negative = strict_json(
        run(
            "precision",
            tmp_path / "truth.npy",
            FILES / "R_glasso_wi_sachs.csv",
            tmp_path / "negative.txt",
            "--format",
            "json",
        )
    )
    assert (
        glasso["kl"]
        == gs.compare_precision(np.eye(11), gs.read_matrix(FILES / "R_glasso_wi_sachs.csv")).kl
    )
    assert (negative["kl"], negative["quadratic"]) == (None, 44)
    assert "kl: the estimate is not positive definite" in negative["notes"]
    assert all(
        f"{name}: " in negative["notes"] for name, value in negative.items() if value is None
    )


def test_ranking(run):
    expected = gs.compare_ranking(
        gs.read_graph(SACHS), gs.read_matrix(FILES / "networkx_lingam_sachs.gml")
    )
    (found,) = strict_json(
        run("ranking", SACHS, LINGAM, "--estimate-direction", "column_to_row", "--format", "json")
    )
    assert found == {"estimate": str(LINGAM), **expected.to_dict(), "notes": ""}
    assert "average_precision" in run("ranking", SACHS, LINGAM, "--no-directed")


def test_a_file_name_is_not_a_formula(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ASIA, "=1+1.csv")
    assert (
        run("graphs", ASIA, "=1+1.csv", "--format", "csv").splitlines()[1].startswith("'=1+1.csv,")
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "required: COMMAND"),
        (["graphs", ASIA, ASIA, "--level", "dag"], "invalid choice"),
        (["graphs", ASIA, "absent.csv"], "absent.csv: No such file"),
        (
            ["graphs", ASIA, FILES / "networkx_lingam_sachs.gml"],
            "sachs.gml: truth and estimate have different nodes",
        ),
        (["graphs", ASIA, FILES / "causallearn_fci_sachs_savetxt.txt"], "--estimate-coding"),
        (["graphs", ASIA, ASIA, "--truth-encoding", "klingon"], "unknown encoding"),
        (["precision", LINGAM, LINGAM], "not positive definite"),
        (["ranking", ASIA, LINGAM], "col_to_row.csv: scores and truth have different nodes"),
    ],
)
def test_bad_input_is_one_line_and_status_2(capsys, arguments, message):
    assert main(list(map(str, arguments))) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


@pytest.mark.parametrize(
    "command",
    [
        [sys.executable, "-m", "graphscore"],
        [shutil.which("graphscore", path=sysconfig.get_path("scripts"))],
    ],
)
def test_both_ways_to_start_it(command):
    assert "examples:\n  graphscore graphs" in subprocess.check_output(
        [*command, "--help"], text=True
    )
    assert (
        subprocess.run([*command, "graphs", "absent", "absent"], capture_output=True).returncode
        == 2
    )
