"""Packs grown trees into few bytes, and drops rows through them.

A packed node has a ``threshold`` and a ``link``. From its lowest bit up, the link says whether the node
is a split, whether missing values go right, then its feature, and from bit ``shift`` on its child.
A leaf reuses these fields as in the grower: its weight, its number of counts, and the first of them.
"""

from typing import Any

import numpy as np

from gatewood.arrays import Array
from gatewood.compiled.jit import helper, kernel


@kernel
def pack(
    grown: Array, missing_right: Array, grown_counts: Array, shift: int, nodes: Array, counts: Array
) -> None:
    """Fill ``nodes`` and ``counts`` from the grower's."""
    for i in range(len(grown)):
        node, is_split = grown[i], grown[i].feature >= 0
        field = np.int64(node.feature if is_split else -node.feature - 1)
        nodes[i].link = (
            np.int64(node.child) << shift | field << 2 | missing_right[i] << 1 | is_split
        )
        nodes[i].threshold = node.threshold
        if nodes[i].threshold > node.threshold:  # rounding up could reach the next value
            nodes[i].threshold = np.nextafter(np.float32(node.threshold), np.float32(-np.inf))
    for i in range(len(grown_counts)):
        counts[i].label, counts[i].weight = grown_counts[i].label, grown_counts[i].weight


@helper
def field_and_child(link: Any, shift: int) -> tuple[Any, Any]:
    bits = np.uint64(shift)
    return (link & ((np.uint64(1) << bits) - np.uint64(1))) >> np.uint64(2), link >> bits


@helper
def find_leaves(
    cells: Array,
    rows: Array,
    columns: Array,
    nodes: Array,
    shift: int,
    n_falling: int,
    lists: Array,
) -> None:
    """Set ``found[i]`` to the leaf of row i, for the first ``n_falling`` rows i in ``falling``.

    All rows take one step before any takes its next. The steps of one row depend on each other,
    but those of different rows do not, so the processor overlaps them.
    """
    found, falling, at = lists[0], lists[1], lists[2]
    for k in range(n_falling):
        found[falling[k]] = at[k] = 0
    while n_falling and nodes[0].link & 1:
        for k in range(n_falling):
            node = nodes[at[k]]
            feature, child = field_and_child(node.link, shift)
            x = cells[np.uint64(rows[falling[k]] + columns[feature])]
            at[k] = child + np.uint64(node.link & 2 != 0 if np.isnan(x) else x > node.threshold)
        n_still = np.uint64(0)
        for k in range(n_falling):  # rows that have reached a leaf drop out
            i, index = falling[k], at[k]
            falling[n_still], at[n_still], found[i] = i, index, index
            n_still += np.uint64(nodes[index].link & 1)
        n_falling = int(np.int64(n_still))


@kernel
def drop_rows(
    cells: Array, rows: Array, columns: Array,
    nodes: Array, counts: Array, starts: Array, shift: int,
    in_bag: Array, lists: Array, leaves: Array, sums: Array,
) -> None:  # fmt: skip
    """Drop the rows through every tree, in order.

    ``leaves`` (tree, row) gets each row's leaf, and ``sums`` (row, output) the sum of its leaves'
    answers. A tree skips the rows marked in ``in_bag`` (tree, row). Any of these three may
    be empty, and is then left out.
    """
    found, falling, asked = lists[0], lists[1], lists[3]
    for tree in range(len(starts) - 1):
        n_asked = 0
        for i in range(len(rows)):
            asked[np.uint32(n_asked)] = falling[np.uint32(n_asked)] = i
            n_asked += len(in_bag) == 0 or not in_bag[tree, i]
        own_nodes = nodes[starts[tree, 0] : starts[tree + 1, 0]]
        own_counts = counts[starts[tree, 1] :]
        if 16 * n_asked > len(own_nodes):  # reading a tree in order is the quick way into the cache
            for node in range(0, len(own_nodes), 4):
                found[0] += own_nodes[node].link
        find_leaves(cells, rows, columns, own_nodes, shift, n_asked, lists)
        if len(leaves):
            for i in range(len(rows)):
                leaves[tree, i] = found[i]
        for k in range(n_asked if len(sums) else 0):
            i = asked[k]
            leaf = own_nodes[found[i]]
            n_counts, first = field_and_child(leaf.link, shift)
            if n_counts == 0:
                sums[i, first] += 1
            for entry in range(first, first + n_counts):
                count = own_counts[entry]
                sums[i, count.label] += np.float64(count.weight) / leaf.threshold


@kernel
def count_nodes(nodes: Array, counts: Array, shift: int, totals: Array, sizes: Array) -> None:
    """Add up ``totals`` (node, output) and ``sizes`` from one tree's leaves."""
    for index in range(len(nodes) - 1, -1, -1):  # children follow their parents
        node = nodes[index]
        field, child = field_and_child(node.link, shift)
        if node.link & 1:
            right = child + np.uint64(1)
            sizes[index] = sizes[child] + sizes[right]
            for j in range(totals.shape[1]):
                totals[index, j] = totals[child, j] + totals[right, j]
            continue
        sizes[index] = node.threshold
        if field == 0:
            totals[index, child] = node.threshold
        for entry in range(child, child + field):
            totals[index, counts[entry].label] = counts[entry].weight


@kernel
def stays_inside(nodes: Array, starts: Array, shift: int, n_features: int, n_outputs: int) -> bool:
    """Whether every link leads onwards in its own tree, to a feature or to an answer that exists."""
    is_sound = True
    for tree in range(len(starts) - 1):
        own = nodes[starts[tree, 0] : starts[tree + 1, 0]]
        n_counts = starts[tree + 1, 1] - starts[tree, 1]
        for index in range(len(own)):
            field, child = field_and_child(own[index].link, shift)
            split_fits = (field < n_features) & (index < child) & (child + 1 < len(own))
            leaf_fits = child < n_outputs if field == 0 else child + field <= n_counts
            is_sound &= split_fits if own[index].link & 1 else leaf_fits
    return is_sound
