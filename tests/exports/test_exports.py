import csv
import io
import re
import subprocess
import sys
from textwrap import indent

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regviz
from regviz.core.descent.optimizers import OPTIMIZERS
from regviz.exports import sheets
from regviz.exports.script import exercise, script
from regviz.scenario import DEFAULT
from tests.opening import Opened, open_link


def assert_reproduces(experiment):
    names = {}
    exec(script(experiment), names)
    assert_allclose(names["weights"], experiment.run.weights[-1], rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(
    "more", ["", "batch=7&l2=0.1", "l1=0.05&penalize_intercept=1", "degree=2&holdout=0.2"]
)
def test_the_script_reproduces_the_run(model, optimizer, more):
    assert_reproduces(open_link(f"model={model}&optimizer={optimizer}&steps=25&lr=0.1&{more}"))


@pytest.mark.parametrize(
    "link",
    [
        "model=softmax&reference=1&start=1,2,3,1,0,1,0,2,2",
        "model=softmax&reference=2&optimizer=newton&steps=2",
        "model=logistic&start=4,-4&optimizer=newton&steps=2",
        "model=softmax&source=penguins&columns=sex,body_mass_g",
        "lr=5",
    ],
)
def test_the_script_reproduces_special_runs(link):
    assert_reproduces(open_link(link))


def uploaded(name):
    data = regviz.Dataset(
        [1, 2, 3, 4, 5, 6], [name, "b"] * 3, feature_names=[name], target_name="@y"
    )
    return Opened(DEFAULT.set(source="upload", model="softmax"), upload=data)


def test_the_script_runs_alone_and_names_stay_text(tmp_path):
    (path := tmp_path / "run.py").write_bytes(script(uploaded('ψ"""\'\nraise SystemExit(3)#')))
    done = subprocess.run([sys.executable, "-I", path], capture_output=True, text=True, check=True)
    assert "raise SystemExit" in done.stdout
    assert "regviz" not in path.read_text("utf-8").partition("\n")[2]


def rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def test_downloaded_data_gives_the_same_fit(model):
    seen = open_link(f"model={model}&features=2")
    again = regviz.read_table(sheets.data_csv(seen), "y")
    assert np.array_equal(again.X, seen.data.X)
    assert_allclose(regviz.fit(again, model).weights, seen.fit.weights, atol=1e-12)


def test_the_weights_and_the_trajectory_are_exact():
    seen = open_link("model=logistic&steps=5")
    report = np.array([row[1:3] for row in rows(sheets.weights_csv(seen))[1:]], dtype=float)
    assert np.array_equal(report.T, [seen.fit.weights[0], seen.fit.standard_errors[0]])
    steps = np.array(rows(sheets.trajectory_csv(seen))[1:], dtype=float)
    assert np.array_equal(steps, np.c_[0:6, seen.run.losses, seen.run.weights[:, 0]])


@pytest.mark.parametrize("make", [sheets.data_csv, sheets.weights_csv, sheets.trajectory_csv])
def test_no_download_holds_a_formula(make):
    cells = [cell for row in rows(make(uploaded("=1+1"))) for cell in row]
    assert any("=1+1" in cell for cell in cells)
    assert not any(cell.startswith(("=", "@")) for cell in cells)


@pytest.mark.parametrize(
    "more", ["", "optimizer=newton&l2=0.1&stretch=1000&lr=1e-7", "batch=5&degree=3"]
)
def test_the_exercise_passes_its_check_only_once_it_is_solved(model, more):
    seen = open_link(f"model={model}&steps=5&{more}")
    blank, slope = exercise(seen).decode(), seen.problem.family.script.slope
    assert set(re.findall(r"(?m)^(?:from|import) (\w+)", blank)) <= {"numpy", "math"}
    assert "slope =" not in blank

    def filled(factor):
        lines = indent(f"{slope}\nreturn {factor} * slope.T @ X / len(X)", "    ")
        return re.sub(r".*YOUR CODE HERE", lambda _: lines, blank)

    for wrong in (blank, filled(-1), filled(1.01)):
        with pytest.raises(SystemExit, match="Not yet"):
            exec(wrong, {})
    exec(filled(1), names := {})
    assert_allclose(names["weights"], seen.variant(optimizer="gd").run.weights[-1], atol=1e-7)


@pytest.mark.parametrize("link", ["model=linear", "model=softmax", "model=softmax&classes=4"])
@pytest.mark.parametrize("slip", ["X.T @ slope", "slope @ X"])
def test_the_exercise_names_a_transposed_gradient(link, slip):
    seen = open_link(link)
    lines = indent(f"{seen.problem.family.script.slope}\nreturn {slip} / len(X)", "    ")
    with pytest.raises(SystemExit, match=r"(?i)transpose"):
        exec(re.sub(r".*YOUR CODE HERE", lambda _: lines, exercise(seen).decode()), {})


@pytest.mark.parametrize(("link", "name"), [("l2=0", "loss"), ("l2=0.1", "objective")])
def test_the_trajectory_calls_a_penalised_loss_the_objective(link, name):
    assert rows(sheets.trajectory_csv(open_link(link)))[0][1] == name
