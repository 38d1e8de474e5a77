"""Products, powers and logarithms, held-out values, and the charts of tables with categories."""

import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import regviz
from regviz.exports import sheets
from regviz.exports.script import script
from regviz.scenario import links
from regviz.scenario.pages import PAGES
from regviz.tables import SETS
from regviz.visit import Visit, events, tables
from tests.opening import scene_shown


@pytest.fixture(scope="module")
def tips():
    from plotly import data

    return data.tips()


def opened(link):
    visit = Visit()
    visit.arrive(*links.split(link))
    return visit


def test_terms_are_fitted_and_predicted_as_by_statsmodels(tips):
    terms = ["log(total_bill)", "size^2", "time", "Time : size^2", "size:log(total_bill)"]
    fit = regviz.fit(regviz.read_table(tips, "tip", terms), "linear")
    tips = tips.assign(lunch=1.0 * (tips.time == "Lunch"), n=tips["size"], b=tips.total_bill)
    formula = "tip ~ np.log(b) + I(n**2) + lunch + I(lunch * n**2) + I(n * np.log(b))"
    theirs = smf.ols(formula, tips).fit()
    assert fit.names[3:5] == ["time = Lunch", "time = Lunch:size^2"]
    assert fit.weights[0] == pytest.approx(theirs.params.to_numpy())
    assert fit.standard_errors[0] == pytest.approx(theirs.bse.to_numpy())
    assert fit.predict(tips[::40]) == pytest.approx(theirs.predict(tips[::40]).to_numpy())
    with pytest.raises(regviz.InputError, match="needs values above 0, but total_bill is -1"):
        fit.predict({"total_bill": [-1], "size": [2], "time": ["Lunch"]})


@pytest.mark.parametrize(
    "formula",
    ["total_bill:day", "day + total_bill:day", "day:sex", "sex + day:sex", "day:sex:total_bill",
     "total_bill + total_bill:day:sex + smoker", "day:sex + sex:smoker", "day:sex + sex + day"],
)  # fmt: skip
def test_a_product_has_the_indicators_that_statsmodels_gives_it(tips, formula):
    fit = regviz.fit(regviz.read_table(tips, "tip", formula.split(" + ")), "linear")
    theirs = smf.ols(f"tip ~ {formula}", tips).fit()
    assert (fit.status, fit.weights.size) == ("optimum", len(theirs.params))
    assert fit.predict(tips) == pytest.approx(theirs.predict(tips).to_numpy())


def test_a_stored_start_has_no_weight_for_the_baselines_slope():
    run = regviz.from_link("?source=tips&columns=total_bill:sex&standardize=0&start=3,0.1").run
    assert run.weights[0].tolist() == [[3, 0, 0.1]]


def test_a_term_is_not_a_target(tips):
    with pytest.raises(
        regviz.InputError, match=r"target must be a column, but log\(tip\) is a term"
    ):
        regviz.read_table(tips, "log(tip)", "size")


@pytest.mark.parametrize("more", ["", "&sample=50"])
def test_rows_that_are_held_out_by_chance_are_marked(more):
    seen = opened(f"/data?holdout=0.3&seed=4{more}").experiment()
    saved = pd.read_csv(io.BytesIO(sheets.data_csv(seen)))
    assert saved.y[saved["held out"] == 1].tolist() == pytest.approx(seen.held_out.y)


def test_a_column_whose_name_looks_like_a_term_wins():
    frame = pd.DataFrame({"a": [1, 2, 3], "b": [2, 5, 4], "a:b": [7, 9, 8], "y": [1, 2, 4]})
    assert regviz.read_table(frame, "y", ["a:b"]).X[:, 0].tolist() == [7, 9, 8]
    assert regviz.read_table(frame, "y", ["b:a:b"]).X[:, 0].tolist() == [14, 45, 32]


@pytest.mark.parametrize(
    ("term", "message"),
    [
        ("log(a)", r"above 0, but a has values such as “0” \(lines 3 and 4\)"),
        ("log(kind)", "kind is a category"),
        ("kind:kind", "kind is a category"),
        ("a^0.5", "a whole number from 1 to 10"),
        ("a:c", "no column called “c”"),
        ("a*kind", "A term is a product a:b"),
        ("log(a+1)", r"“log\(a\+1\)” is neither a column.*A term is"),
        ("offset(log(a))", "A term is"),
        ("log(c)", "no column called “c”"),
        ("a:y", "cannot also be a feature"),
        ("__import__('os')", "neither a column"),
    ],
)
def test_a_bad_term_is_refused_with_its_cause(term, message):
    with pytest.raises(regviz.InputError, match=message):
        regviz.read_table(b"a,kind,y\n1,u,2\n0,v,3\n-2,u,5\n4,v,1\n", "y", [term])


def test_the_script_and_predict_follow_the_terms():
    visit = opened(
        "/data?source=tips&tab=predict&columns=log(total_bill),size:total_bill&case=20,3"
    )
    weights = visit.experiment().fit.weights[0]
    scene = scene_shown(visit)
    assert [each.label for each in scene.controls] == ["total_bill", "size"]
    assert float(scene.readouts[0].value) == pytest.approx(weights @ [1, np.log(20), 60], abs=1e-3)
    exec(script(visit.experiment()), found := {})
    assert np.size(found["weights"]) == 3
    events.apply(visit, events.Event("case_0", "-5"))
    assert "needs values above 0" in " ".join(scene_shown(visit).notes)


def test_rows_are_held_out_by_a_value_of_any_column(tips):
    seen = opened("/data?source=tips&split=day:sun").experiment()
    assert seen.held_out.y.tolist() == tips.tip[tips.day == "Sun"].tolist()
    assert seen.data.y.tolist() == tips.tip[tips.day != "Sun"].tolist()
    assert len(opened("/data?source=tips&split=size:6.0").experiment().held_out.y) == 4
    with pytest.raises(regviz.InputError, match="the values Fri, Sat, Sun and Thur"):
        _ = opened("/data?source=tips&split=day:Mon").experiment().data


def test_an_upload_keeps_its_terms_when_it_is_read_again_and_a_bad_one_loses_nothing():
    visit = opened("/data?source=upload&target=tip&columns=log(total_bill),day&split=sex:Male")
    for _ in range(2):
        tables.take_file(visit, SETS["tips"].content(), "tips.csv")
        assert visit.experiment().data.feature_names[0] == "log(total_bill)"
        assert len(visit.experiment().data.y) == 87
    tables.correct(visit, visit.upload, columns=("day", "log(bill)"))
    assert "no column called “bill”" in str(visit.failed.error)
    assert visit.scenario.data.columns == ("log(total_bill)", "day")


def test_a_term_that_cannot_be_made_does_not_stop_the_next():
    visit = opened("/data?source=upload&target=y&columns=a,b")
    tables.take_file(visit, b"a,b,y\n1,2,2\n0,3,3\n2,7,5\n4,1,1\n5,9,2\n", "t.csv")
    for term in ("log(a)", "log(b)", "LOG(B)"):
        shown = visit.failed or visit.upload
        tables.correct(visit, shown, columns=(*shown.selection.features, term))
        assert bool(visit.failed) == (term == "log(a)")
    assert visit.scenario.data.columns == ("a", "b", "log(b)")


def test_another_baseline_changes_neither_the_case_nor_its_prediction(tips):
    visit = opened("/data?source=upload&tab=predict&target=tip&columns=day,size&case=2,5")
    tables.take_file(visit, SETS["tips"].content(), "tips.csv")
    case = pd.DataFrame({"day": ["Sun"], "size": [5]})
    right = smf.ols("tip ~ day + size", tips).fit().predict(case)[0]
    for level in ("Thur", "Sun", "Fri"):
        tables.correct(visit, visit.upload, baseline=(f"day:{level}",))
        assert float(scene_shown(visit).readouts[0].value) == pytest.approx(right, abs=1e-3)


@pytest.mark.parametrize("day", ["Fri", "Sun"])
def test_a_level_that_is_all_held_out_is_named_and_its_rows_are_marked(tips, day):
    seen = opened(f"/data?source=tips&columns=day,size&split=day:{day}").experiment()
    (note,) = seen.fit.notes
    assert note.startswith(f"No data point in the training data has day = {day}. So the weights")
    saved = pd.read_csv(io.BytesIO(sheets.data_csv(seen)))
    assert saved["held out"].tolist() == (tips.day == day).tolist()


def test_each_level_has_a_panel_with_its_own_rows_and_curve(tips):
    visit = opened("/data?source=tips&columns=time,total_bill,time:total_bill")
    marks = scene_shown(visit).panels[0].marks
    rows, curve = (next(m for m in marks if m.kind == kind) for kind in ("points", "line"))
    assert [each.text for each in marks if each.kind == "label"] == ["Dinner", "Lunch"]
    for k, (_, own) in enumerate(tips.groupby("time")):
        assert sorted(rows.y[rows.x // 1 == k]) == sorted(own.tip)
        line = np.polyfit(rows.x[rows.x // 1 == k], rows.y[rows.x // 1 == k], 1)
        inside = np.abs(curve.x - k - 0.5) < 0.42
        assert curve.y[0, inside] == pytest.approx(np.polyval(line, curve.x[inside]))


def test_with_categories_alone_each_groups_share_is_beside_the_models(tips):
    visit = opened("/data?source=tips&model=logistic&target=smoker&columns=sex,time")
    chart = scene_shown(visit).panels[0]
    shares = (tips.smoker == "Yes").groupby([tips.sex, tips.time]).mean()
    assert chart.figure["layout"]["xaxis"]["ticktext"] == [
        ",<br>".join(each) for each in shares.index
    ]
    assert next(m for m in chart.marks if m.label == "fraction in the group").y == pytest.approx(
        shares
    )


@pytest.mark.parametrize(
    "table",
    [
        "model=linear&target=tip&columns=day,log(total_bill),size",
        "model=linear&target=tip&columns=log(total_bill),size^2",
        "model=logistic&target=sex&columns=day,smoker,tip,size",
        "model=logistic&target=sex&columns=day,smoker,time&split=size:4",
        "model=softmax&target=day&columns=sex,tip,sex:tip",
        "model=softmax&target=day&columns=sex",
    ],
)
def test_no_view_puts_an_indicator_on_an_axis(table):
    drawn = 0
    for page, tab in ((key, tab) for key in PAGES if key != "noise" for tab in PAGES[key]):
        visit = opened(f"/{page}?source=tips&{table}&tab={tab}&steps=5")
        if visit.scenario.data.source == "tips" and (tab != "threshold" or "logistic" in table):
            for chart in (each for each in scene_shown(visit).panels if each.key == "data"):
                drawn += 1
                assert " = " not in str(chart.figure["layout"])
    assert drawn >= 6
