"""One decision tree, for classes and for numbers.

A tree learns targets ``Y`` of shape (row, target). For classes, a row of ``Y`` is its one-hot label.
The mean of such rows is a class vector, and their variance is the Gini impurity.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from gatewood.arrays import Array

Split = tuple[int, float]  # a feature and a threshold


def gini(counts: Array | list[int]) -> float:
    """The chance that two rows drawn from a node, with replacement, have different labels."""
    shares = np.asarray(counts) / np.sum(counts)
    return float(1 - shares @ shares)


def best_split(X: Array, Y: Array, features: Array) -> Split | None:
    """The (feature, threshold) with the least weighted Gini, among these features, or None."""
    best, most = None, -np.inf
    n_left = np.arange(1, len(X))
    for feature in features:
        order = np.argsort(X[:, feature])
        values = X[order, feature].astype(float)
        thresholds = (values[:-1] + values[1:]) / 2
        left = np.cumsum(Y[order], axis=0)[:-1]  # the left side's counts, for every cut at once
        right = Y.sum(axis=0) - left

        # A side of n rows has n × Gini = n − Σ counts² / n, so the most purity is the least Gini.
        purity = (left**2).sum(axis=1) / n_left + (right**2).sum(axis=1) / (len(X) - n_left)
        purity[~(thresholds < values[1:])] = -np.inf  # no threshold parts equal values
        cut = np.argmax(purity)
        if purity[cut] > most:
            best, most = (int(feature), thresholds[cut]), purity[cut]
    return best


def random_split(X: Array, random: np.random.Generator) -> Split | None:
    """A random feature that varies, and a random threshold in its range. None if none varies."""
    low, high = X.min(axis=0).astype(float), X.max(axis=0).astype(float)
    varying = np.flatnonzero(low < high)
    if len(varying) == 0:
        return None
    feature = varying[random.integers(len(varying))]
    threshold = np.float64(random.uniform(low[feature], high[feature]))
    return int(feature), threshold if threshold < high[feature] else low[feature]  # if rounded up


class Node(NamedTuple):
    """Some rows' class counts and their number. All but a leaf have a split and two children."""

    counts: Array
    size: int
    feature: int = -1
    threshold: float = math.nan
    left: Any = None
    right: Any = None


def grow_node(X: Array, Y: Array, find_split: Callable, max_depth: float, min_rows: int) -> Node:
    """The Node of these rows, with all below it. find_split(X, Y) gives a split, or None."""
    counts, is_pure = Y.sum(axis=0), np.all(Y[0] == Y)
    is_leaf = is_pure or max_depth == 0 or len(X) < min_rows
    split = None if is_leaf else find_split(X, Y)
    if split is None:
        return Node(counts, len(X))
    feature, threshold = split
    goes_left = X[:, feature] <= threshold
    left = grow_node(X[goes_left], Y[goes_left], find_split, max_depth - 1, min_rows)
    right = grow_node(X[~goes_left], Y[~goes_left], find_split, max_depth - 1, min_rows)
    return Node(counts, len(X), feature, threshold, left, right)


def grow_tree(
    X: Array, Y: Array, find_split: Callable, max_depth: float = math.inf, min_rows: int = 2
) -> Tree:
    """A tree as arrays, in which many rows can find their leaves at once."""
    return Tree.from_root(grow_node(X, Y, find_split, max_depth, min_rows))


@dataclass(eq=False, repr=False)
class Tree:
    """A grown tree, as arrays with an entry for each node. Node 0 is the root.

    A row goes to the child ``left`` if ``row[feature] <= threshold``, and otherwise to ``right``.
    A leaf has -1 for its feature and its children.
    """

    feature: Array
    threshold: Array
    left: Array
    counts: Array  #: (node, target): the sum of the training rows' targets, so each class's count
    sizes: Array  #: The number of training rows, each as often as the bootstrap drew it
    missing_right: Array | bool = True  #: Whether a row that lacks the feature goes right

    def __post_init__(self) -> None:
        self.n_nodes, self.is_leaf = len(self.feature), self.feature < 0
        self.right = np.where(self.is_leaf, -1, self.left + 1)
        self.parent, splits = np.full(self.n_nodes, -1), np.flatnonzero(~self.is_leaf)
        self.parent[self.left[splits]] = self.parent[self.right[splits]] = splits

    @classmethod
    def from_root(cls, root: Node) -> Self:
        """Number the nodes layer by layer, so that a right child follows its left one."""
        nodes, left = [root], []
        for node in nodes:  # the list grows as we go
            left.append(len(nodes) if node.left else -1)
            nodes += [node.left, node.right] if node.left else []
        counts, sizes, feature, threshold, _, _ = zip(*nodes, strict=True)
        return cls(*map(np.array, (feature, threshold, left, counts, sizes)))

    def __repr__(self) -> str:
        return f"<Tree with {self.n_nodes} nodes and {self.is_leaf.sum()} leaves>"

    def apply(self, X: ArrayLike) -> Array:
        """The leaf in which each row of ``X`` lands."""
        X, missing_right = np.atleast_2d(X), np.broadcast_to(self.missing_right, self.n_nodes)
        at = np.zeros(len(X), int)
        while len(rows := np.flatnonzero(~self.is_leaf[at])):  # all rows step down together
            node = at[rows]
            x = X[rows, self.feature[node]].astype(float)
            goes_right = np.where(np.isnan(x), missing_right[node], x > self.threshold[node])
            at[rows] = self.left[node] + goes_right
        return at

    def predict(self, X: ArrayLike) -> Array:
        """The mean target in each row's leaf. For classes, that is the leaf's class vector."""
        leaves = self.apply(X)
        return self.counts[leaves] / self.sizes[leaves, None]

    def path(self, row: ArrayLike) -> list[int]:
        """The nodes that one row passes, from the root to its leaf."""
        nodes = [int(self.apply(row)[0])]
        while nodes[-1] > 0:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def gini_gains(self, n_features: int = 0) -> Array:
        """How much impurity, times rows, the splits on each feature remove."""
        purity, splits = (self.counts**2).sum(axis=1) / self.sizes, ~self.is_leaf
        gains = purity[self.left[splits]] + purity[self.right[splits]] - purity[splits]
        return np.bincount(self.feature[splits], gains.clip(0), n_features)
