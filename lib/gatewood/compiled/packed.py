"""A forest's trees, held end to end in three arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from gatewood.arrays import Array
from gatewood.compiled.matrices import Matrix, read_only
from gatewood.compiled.router import count_nodes, drop_rows, pack, stays_inside
from gatewood.forest import Tree

NODES = {
    (t, k): np.dtype([("threshold", t), ("link", k)]) for t in ("f4", "f8") for k in ("u4", "u8")
}
SMALL_COUNT = np.dtype([("label", "u2"), ("weight", "f4")])
LARGE_COUNT = np.dtype([("label", "u4"), ("weight", "f8")])


class Packing(NamedTuple):
    """The fewest bytes that hold a forest's trees exactly: 8, 12 or 16 for a node."""

    node: np.dtype
    leaf_count: np.dtype
    shift: int

    @classmethod
    def choose(
        cls, most_entries: int, n_features: int, n_outputs: int, whole_counts: bool, singles: bool
    ) -> Self:
        """``most_entries`` bounds a tree's nodes and counts. ``singles``: float32 holds the features."""
        shift = 2 + max(n_features, n_outputs).bit_length()
        link = "u4" if shift + max(most_entries, n_outputs).bit_length() <= 32 else "u8"
        is_small = whole_counts and most_entries < 2**24 and n_outputs < 2**16
        node = NODES["f4" if is_small and singles else "f8", link]
        return cls(node, SMALL_COUNT if is_small else LARGE_COUNT, shift)

    def pack(self, grown: Array, missing_right: Array, counts: Array) -> tuple[Array, Array]:
        """The grower's nodes and counts, packed."""
        packed = np.empty(len(grown), self.node), np.empty(len(counts), self.leaf_count)
        pack(grown, missing_right, counts, self.shift, *packed)
        return packed


@dataclass(frozen=True, eq=False, repr=False)
class PackedTrees:
    """A sequence of trees. ``trees[i]`` is a :class:`~gatewood.forest.Tree`."""

    nodes: Array
    counts: Array
    starts: Array  # (tree, 2): each tree's first node and first count, then the two totals
    shift: int
    n_features: int
    n_outputs: int

    @classmethod
    def join(
        cls, trees: Sequence[Sequence[Array]], packing: Packing, n_features: int, n_outputs: int
    ) -> Self:
        """From each tree's packed nodes and counts."""
        nodes, counts = (  # records copy slowly, bytes quickly
            np.concatenate([tree[i].view("u1") for tree in trees]).view(kind)
            for i, kind in enumerate((packing.node, packing.leaf_count))
        )
        starts = np.cumsum([(0, 0), *((len(tree[0]), len(tree[1])) for tree in trees)], axis=0)
        return cls(nodes, counts, starts, packing.shift, n_features, n_outputs)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> Tree:
        index = range(len(self))[index]
        (first, count), (last, _) = self.starts[index : index + 2]
        nodes = read_only(self.nodes[first:last])
        totals, sizes = np.zeros((len(nodes), self.n_outputs)), np.empty(len(nodes))
        count_nodes(nodes, read_only(self.counts[count:]), self.shift, totals, sizes)
        link = nodes["link"].astype(np.int64)
        is_split, field, child = link & 1 > 0, link % 2**self.shift >> 2, link >> self.shift
        threshold = np.where(is_split, nodes["threshold"].astype(float), np.nan)
        feature, left = np.where(is_split, [field, child], -1)
        return Tree(feature, threshold, left, totals, sizes, link & 2 > 0)

    @property
    def nbytes(self) -> int:
        return self.nodes.nbytes + self.counts.nbytes

    def check(self) -> None:
        """Refuse arrays that would send a kernel, which checks no index, out of bounds."""
        nodes, counts, starts = self.nodes, self.counts, self.starts
        sizes = np.diff(starts, axis=0)
        is_sound = (
            nodes.dtype in NODES.values()
            and counts.dtype in (SMALL_COUNT, LARGE_COUNT)
            and (nodes.ndim, counts.ndim, starts.dtype) == (1, 1, np.int64)
            and self.shift in range(2, 32)
            and starts[[0, -1]].tolist() == [[0, 0], [len(nodes), len(counts)]]
            and (starts >= 0).all()
            and (sizes >= (1, 0)).all()
            and (counts["label"] < self.n_outputs).all()
            and starts.shape[1:] == (2,)
            and stays_inside(
                read_only(nodes), read_only(starts), self.shift, self.n_features, self.n_outputs
            )
        )
        if not is_sound:
            raise ValueError("a tree points outside itself.")

    def leaves(self, matrix: Matrix) -> Array:
        """The leaf of each row in each tree, shaped (row, tree)."""
        return self._drop(matrix, None, len(self), 0)[0].T

    def mean(self, matrix: Matrix, in_bag: Array | None = None) -> Array:
        """The mean of each row's leaves' answers, without the ``in_bag`` (tree, row) pairs.

        A row that is in every bag gets NaN.
        """
        sums = self._drop(matrix, in_bag, 0, self.n_outputs)[1]
        with np.errstate(invalid="ignore"):
            sums /= len(self) - (0 if in_bag is None else in_bag.sum(axis=0, dtype="u4")[:, None])
        return sums

    def leaf_shares(self, row: Array) -> Array:
        """The answer of one row's leaf in each tree, shaped (tree, output)."""
        copies = Matrix.of(np.array(row, float, ndmin=2))[np.zeros(len(self), int)]
        return self.mean(copies, ~np.eye(len(self), dtype=bool))

    def _drop(
        self, matrix: Matrix, in_bag: Array | None, n_trees: int, n_outputs: int
    ) -> tuple[Array, Array]:
        rows, columns = matrix.rows, matrix.columns
        is_sound = len(columns) == self.n_features
        if is_sound and len(rows):
            low, high = rows.min() + columns.min(), rows.max() + columns.max()
            is_sound = low >= 0 and high < len(matrix.cells)
        if not is_sound:
            raise ValueError(
                f"These trees read rows of {self.n_features} features; got {len(columns)}."
            )
        leaves = np.empty((n_trees, len(matrix)), np.intp)
        sums = np.zeros((len(matrix) if n_outputs else 0, n_outputs))
        drop_rows(
            *map(read_only, (matrix.cells, np.ascontiguousarray(rows), columns)),
            *map(read_only, (self.nodes, self.counts, self.starts)),
            self.shift,
            np.empty((0, 0), bool) if in_bag is None else np.array(in_bag, order="C"),
            np.empty((4, len(matrix)), np.uint32),
            leaves,
            sums,
        )
        return leaves, sums
