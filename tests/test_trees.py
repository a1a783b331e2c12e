"""Single trees against scikit-learn, against the plain tree, and against their own definition."""

import numpy as np
import pytest
from gatewood import (
    CompletelyRandomForest,
    CompletelyRandomForestRegressor,
    RandomForest,
    RandomForestRegressor,
)
from gatewood.forest import best_split, gini, grow_tree, random_split
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ks_2samp, kstest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

seeds = st.integers(0, 10**6)


def cart(**settings):
    return RandomForest(1, max_features=None, bootstrap=False, random_state=0, **settings)


def weighted_gini(left, right):
    return left.sum() * gini(left) + right.sum() * gini(right)


@given(
    seed=seeds,
    n=st.sampled_from([8, 30, 200, 3000]),
    distinct=st.sampled_from([2, 7, 300, 10**6]),
    k=st.integers(2, 9),
    leaf=st.sampled_from([1, 3]),
    missing=st.sampled_from([0, 0.2]),
    weighted=st.booleans(),
)
def test_root_split_is_as_good_as_scikit_learns(seed, n, distinct, k, leaf, missing, weighted):
    random = np.random.default_rng(seed)
    X, y = random.integers(distinct, size=(n, 3)).astype(float), np.arange(n) % k
    X[random.random(X.shape) < missing] = np.nan
    weights = random.uniform(0.1, 3, n) if weighted else None
    ours = cart(max_depth=1, min_samples_leaf=leaf).fit(X, y, weights).trees_[0]
    theirs = DecisionTreeClassifier(max_depth=1, min_samples_leaf=leaf).fit(X, y, weights).tree_
    assert ours.n_nodes == theirs.node_count
    if ours.n_nodes == 3:
        best = theirs.weighted_n_node_samples[1:] @ theirs.impurity[1:]
        assert weighted_gini(*ours.counts[1:]) == pytest.approx(best, abs=1e-8)


@pytest.mark.parametrize("n", [1500, 70_000])  # the second has too many values for 16-bit codes
def test_whole_tree_equals_scikit_learns_where_splits_are_unique(n):
    random = np.random.default_rng(1)
    X = random.normal(size=(n, 4)).astype(np.float32)
    y = (X[:, 0] * X[:, 1] + random.normal(size=n) > 0) + (X[:, 2] > 1).astype(int)
    settings = {"max_depth": 4, "min_samples_leaf": 40}
    ours, theirs = cart(**settings).fit(X, y), DecisionTreeClassifier(**settings).fit(X, y)
    new = random.normal(size=(500, 4)).astype(np.float32)
    np.testing.assert_allclose(ours.predict_proba(new), theirs.predict_proba(new))
    assert ours.trees_[0].threshold[0] == pytest.approx(theirs.tree_.threshold[0])
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)


@given(
    seed=seeds,
    kind=st.sampled_from([RandomForest, CompletelyRandomForest]),
    features=st.sampled_from([1, 3]),
    leaf=st.sampled_from([1, 4]),
    missing=st.sampled_from([0, 0.3]),
)
def test_leaf_counts_are_the_rows_that_thresholds_send_there(seed, kind, features, leaf, missing):
    random = np.random.default_rng(seed)
    X, y = random.lognormal(0, 3, (150, 4)).round(1), random.integers(3, size=150)
    X[random.random(X.shape) < missing] = np.nan
    forest = kind(2, bootstrap=False, max_features=features, min_samples_leaf=leaf)
    forest.set_params(random_state=seed).fit(X, y)
    for tree, leaves in zip(forest.trees_, forest.apply(X).T, strict=True):
        counts = np.zeros_like(tree.counts)
        np.add.at(counts, (leaves, y), 1)
        np.testing.assert_array_equal(counts[tree.is_leaf], tree.counts[tree.is_leaf])
        assert tree.counts[tree.is_leaf].sum(axis=1).min() >= leaf
        path = tree.path(X[0])
        for node, child in zip(path, path[1:], strict=False):
            x = X[0, tree.feature[node]]
            right = tree.missing_right[node] if np.isnan(x) else x > tree.threshold[node]
            assert child == (tree.right if right else tree.left)[node]


def test_completely_random_thresholds_are_uniform_over_values_not_ranks():
    X = np.column_stack([np.geomspace(1, 1000, 50), np.full(50, 7.0)])
    forest = CompletelyRandomForest(500, max_depth=1, random_state=0).fit(X, np.arange(50) % 2)
    assert {tree.feature[0] for tree in forest.trees_} == {0}
    assert kstest([tree.threshold[0] for tree in forest.trees_], "uniform", (1, 999)).pvalue > 0.01


def test_completely_random_splits_ignore_the_labels():
    X = np.random.default_rng(0).random((200, 5))
    first, second = (
        CompletelyRandomForest(20, max_depth=1, random_state=0).fit(X, y).apply(X)
        for y in (X[:, 0] > 0.5, X[:, 3] > 0.5)
    )
    np.testing.assert_array_equal(first, second)


def test_ten_row_rule():
    random = np.random.default_rng(0)
    forest = CompletelyRandomForest(1, min_samples_split=11, random_state=0)
    tree = forest.fit(random.random((2000, 3)), random.integers(4, size=2000)).trees_[0]
    sizes, is_mixed = tree.counts.sum(axis=1), (tree.counts > 0).sum(axis=1) > 1
    assert sizes[~tree.is_leaf].min() == 11
    assert sizes[tree.is_leaf & is_mixed].max() == 10


def test_bootstrap_draws_as_many_rows_as_asked():
    X, y = np.arange(300.0)[:, None], np.arange(300)
    root = RandomForest(1, max_depth=1, random_state=0).fit(X, y).trees_[0].counts[0]
    assert root.sum() == 300
    assert 0.55 < np.mean(root > 0) < 0.71
    assert RandomForest(1, max_samples=0.1).fit(X, y).trees_[0].counts[0].sum() == 30


def splits(tree, node=0):
    """The tree as a list, in an order that does not depend on how its nodes are numbered."""
    own = [[tree.feature[node], tree.threshold[node], tree.sizes[node], *tree.counts[node]]]
    return (
        own
        if tree.is_leaf[node]
        else own + splits(tree, tree.left[node]) + splits(tree, tree.right[node])
    )


@given(seed=seeds, numbers=st.booleans())
def test_the_plain_tree_and_the_compiled_one_are_the_same_tree(seed, numbers):
    random = np.random.default_rng(seed)
    X = random.uniform(-2, 2, size=(1500, 3))  # large nodes, in which no two splits tie
    y = X[:, 0] * X[:, 1] + X[:, 2] + random.uniform(-1, 1, 1500)
    y = y if numbers else np.digitize(y, [-1, 1])
    kind, Y = (RandomForestRegressor, y[:, None]) if numbers else (RandomForest, np.eye(3)[y])
    compiled = kind(1, max_features=None, bootstrap=False, max_depth=3, min_samples_split=300).fit(
        X, y
    )
    plain = grow_tree(X, Y, lambda X, Y: best_split(X, Y, range(3)), 3, 300)
    np.testing.assert_allclose(splits(compiled.trees_[0]), splits(plain), atol=1e-9)
    new = random.normal(size=(50, 3))
    answers = compiled.predict(new)[:, None] if numbers else compiled.predict_proba(new)
    np.testing.assert_allclose(answers, plain.predict(new), atol=1e-9)


def test_plain_and_compiled_completely_random_trees_grow_alike():
    random = np.random.default_rng(0)
    X, y = random.lognormal(size=(60, 3)), random.integers(2, size=60)
    compiled = CompletelyRandomForest(150, min_samples_split=5, random_state=0).fit(X, y).trees_
    plain = [
        grow_tree(X, np.eye(2)[y], lambda X, _: random_split(X, random), min_rows=5)
        for _ in range(150)
    ]
    for measure in (lambda tree: tree.n_nodes, lambda tree: tree.threshold[0]):
        assert ks_2samp([*map(measure, compiled)], [*map(measure, plain)]).pvalue > 0.01


@given(
    seed=seeds, n_targets=st.integers(1, 3), leaf=st.sampled_from([5, 20]), weighted=st.booleans()
)
def test_a_tree_for_numbers_equals_scikit_learns(seed, n_targets, leaf, weighted):
    random = np.random.default_rng(seed)
    X, y = random.integers(40, size=(400, 3)).astype(float), random.normal(size=(400, n_targets))
    X[random.random(X.shape) < 0.1] = np.nan
    y, weights = y / y.std(axis=0), random.uniform(0.1, 3, 400) if weighted else None
    settings = {"max_depth": 2, "min_samples_leaf": leaf}
    ours = RandomForestRegressor(1, max_features=None, bootstrap=False, **settings).fit(
        X, y, weights
    )
    theirs = DecisionTreeRegressor(**settings).fit(X, y, weights)
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X).reshape(y.shape), atol=1e-9)


def test_extra_trees_for_numbers_prefer_the_feature_that_matters():
    X = np.random.default_rng(0).random((300, 6))
    forest = CompletelyRandomForestRegressor(40, max_features=None, max_depth=1, random_state=0)
    trees = forest.fit(X, np.column_stack([X[:, 4], -X[:, 4]])).trees_
    assert np.mean([tree.feature[0] == 4 for tree in trees]) > 0.9
