"""Saving and loading."""

import json
import os
import pickle
import zipfile
from pathlib import Path

import gatewood as gw
import numpy as np
import pytest
import skops.io
from gatewood.storage.stable_names import FORMAT, to_named
from saved.make_models import DIGITS, ROWS, answers, cases
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils import all_estimators

SAVED = sorted(Path(__file__).parent.glob("saved/format_*/*.gatewood"))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.gatewood"


def forest():
    return gw.RandomForest(2, max_depth=2, random_state=0).fit(ROWS, DIGITS)


def write_unchecked(model, path, number=FORMAT):
    skops.io.dump(to_named(model), path)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("gatewood.json", json.dumps({"format": number}))


def schema(path):
    with zipfile.ZipFile(path) as archive:
        return archive.read("schema.json").decode()


@pytest.mark.parametrize("name", cases())
def test_round_trip(name, path):
    model, X, y = cases()[name]
    gw.save(model.fit(X, y), path)
    np.testing.assert_array_equal(answers(gw.load(path), X), answers(model, X))
    assert '"__module__": "gatewood' not in schema(path)
    assert '"__module__": "sklearn' not in schema(path)  # so any version of it will do
    assert any(saved.stem == name for saved in SAVED)


@pytest.mark.parametrize("saved", SAVED, ids=lambda path: f"{path.parent.name}/{path.stem}")
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_files_of_every_released_format_open(saved):
    found = answers(gw.load(saved), cases()[saved.stem][1])
    np.testing.assert_allclose(found, np.load(saved.with_suffix(".npy")), atol=1e-5)


@pytest.mark.parametrize("version", ["1.7.2", "1.9.1"])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_files_with_parts_of_an_earlier_scikit_learn_open_and_save_again(version, path):
    saved = Path(__file__).parent / "saved" / "scikit_learn" / f"{version}.gatewood"
    X, expected = np.load(saved.with_suffix(".npz")).values()
    gw.save(model := gw.load(saved), path)
    for own in model, gw.load(path):
        np.testing.assert_allclose(own.predict_proba(X), expected, atol=1e-6)
    assert repr(clone(model)) == repr(model)
    sgd = model[-1].learners[-1]  # it was a PassiveAggressiveClassifier, with a squared loss
    assert (sgd.loss, sgd.learning_rate, sgd.eta0) == ("hinge", "pa2", 0.3)


def test_foreign_learners_splitters_and_object_labels(path):
    learners = [RandomForestClassifier(2), LogisticRegression()]
    model = gw.CascadeForestClassifier(learners=learners, cv=KFold(2), max_levels=1)
    model.set_params(random_state=np.random.RandomState(0))
    gw.save(model.fit(ROWS / 100, DIGITS.astype(str).astype(object)), path)
    assert gw.load(path).predict(ROWS / 100).tolist() == model.predict(ROWS / 100).tolist()


@pytest.mark.parametrize(
    ("array", "field", "place", "value"),
    [
        ("nodes", "link", 0, 10**6 << 7 | 1),  # a link is child << 7 | feature << 2 | is a split
        ("nodes", "link", 0, 1),  # a loop
        ("nodes", "link", 0, 1 << 7 | 16 << 2 | 1),
        ("nodes", "link", -1, 10 << 7),
        ("nodes", "link", -1, 10**6 << 7 | 2 << 2),
        ("counts", "label", 0, 10),
        ("starts", ..., 1, 10**6),
    ],
)
def test_wild_indices_are_refused(path, array, field, place, value):
    model = forest()
    getattr(model.trees_, array)[field][place] = value
    write_unchecked(model, path)
    with pytest.raises(ValueError, match="points outside itself"):
        gw.load(path)


def test_wild_indices_in_scikit_learns_trees_are_refused(path):
    model = RandomForestClassifier(1).fit(ROWS, DIGITS)
    model.estimators_[0].tree_.children_left[0] = 10**6
    write_unchecked(model, path)
    with pytest.raises(ValueError, match="points outside itself"):
        gw.load(path)


def test_a_model_that_misstates_its_width_cannot_read_past_a_row(path):
    model = forest()
    model.n_features_in_ = 2
    write_unchecked(model, path)
    with pytest.raises(ValueError, match="rows of 16 features"):
        gw.load(path).predict(ROWS[:, :2])


def test_functions_are_neither_saved_nor_loaded(path):
    model = gw.CascadeForestClassifier(scoring=os.getcwd)
    with pytest.raises(TypeError, match="getcwd"):
        gw.save(model, path)
    write_unchecked(model, path)
    with pytest.raises(ValueError, match="unsafe.*getcwd"):
        gw.load(path)


def test_damaged_foreign_and_newer_files(path):
    gw.save(forest(), path)
    whole = path.read_bytes()
    flipped = whole[:200] + bytes([whole[200] ^ 1]) + whole[201:]
    for content in b"", whole[: len(whole) // 2], flipped, pickle.dumps(forest()):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="damaged"):
            gw.load(path)
    write_unchecked(forest(), path, number=99)
    with pytest.raises(ValueError, match="format 99.*Upgrade"):
        gw.load(path)


def test_a_failed_save_leaves_the_old_file_and_other_files_are_never_replaced(path, monkeypatch):
    gw.save(forest(), path)
    before, notes = path.read_bytes(), path.with_name("notes.txt")
    monkeypatch.setattr(os, "fsync", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        gw.save(gw.RandomForest(), path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])
    notes.write_text("mine")
    with pytest.raises(FileExistsError):
        gw.save(forest(), notes)


def test_a_model_is_kept_when_asked_and_the_file_has_ordinary_permissions(path):
    gw.save(forest(), path)
    before, other = path.read_bytes(), path.with_name("other")
    with pytest.raises(FileExistsError):
        gw.save(gw.RandomForest(), path, replace=False)
    other.touch()
    assert (path.read_bytes(), path.stat().st_mode) == (before, other.stat().st_mode)


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_estimators_are_saved_except_those_that_the_manual_names(path):
    X, y, refused, n_saved = np.random.default_rng(0).random((30, 3)), np.arange(30) % 2, set(), 0
    for name, kind in all_estimators(["classifier", "regressor", "transformer"]):
        try:
            model = kind()
            small = {"n_estimators": 2, "max_iter": 3}
            model.set_params(**{k: v for k, v in small.items() if k in model.get_params()})
            expected = answers(model.fit(X, y), X)
        except Exception:  # it needs settings, or other data
            continue
        try:
            gw.save(make_pipeline(model), path)
        except TypeError:
            refused.add(name)
            continue
        found, n_saved = answers(gw.load(path)[0], X), n_saved + 1
        assert repr(found) == repr(expected), name
    assert n_saved > 120
    others = {"Birch", "BisectingKMeans", "Isomap", "LocallyLinearEmbedding"}
    assert {name for name in refused if "Neighbors" not in name} == others


def test_ours_inside_scikit_learns_and_neighbours_by_brute_force(path):
    for model in (
        CalibratedClassifierCV(gw.RandomForest(2), cv=2),
        KNeighborsClassifier(algorithm="brute"),
    ):
        gw.save(model.fit(ROWS, DIGITS % 2), path)
        np.testing.assert_array_equal(answers(gw.load(path), ROWS), answers(model, ROWS))


def test_wild_indices_in_boosted_trees_are_refused(path):
    model = HistGradientBoostingClassifier(max_iter=1, min_samples_leaf=2).fit(ROWS, DIGITS % 2)
    model._predictors[0][0].nodes["feature_idx"][0] = 16
    write_unchecked(model, path)
    with pytest.raises(ValueError, match="points outside itself"):
        gw.load(path)


def test_another_version_of_scikit_learn_is_named_as_the_cause(path, monkeypatch):
    cascade = gw.CascadeForestClassifier(learners=[RandomForestClassifier(1)], max_levels=1)
    with monkeypatch.context() as earlier:
        earlier.setattr("sklearn.base.__version__", "0.9")
        gw.save(cascade.fit(ROWS, DIGITS), path)
    monkeypatch.setattr(RandomForestClassifier, "__setstate__", lambda *_: 1 / 0)
    with pytest.warns(UserWarning), pytest.raises(ValueError, match="Install scikit-learn==0.9"):
        gw.load(path)
