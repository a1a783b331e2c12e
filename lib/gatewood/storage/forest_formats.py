"""The forests' classes under their stable names, and what earlier formats stored for them."""

import math
from typing import Any

import numpy as np

from gatewood.compiled.grower import COUNT, NODE
from gatewood.compiled.packed import PackedTrees, Packing
from gatewood.estimators import cascades, forests
from gatewood.estimators.gcforest import GCForestClassifier
from gatewood.estimators.scanner import MultiGrainedScanner
from gatewood.forest import Grain, PlainForest, Tree

CLASSES = {
    "CascadeForestClassifier": cascades.CascadeForestClassifier,
    "CascadeForestRegressor": cascades.CascadeForestRegressor,
    "CompletelyRandomForest": forests.CompletelyRandomForest,
    "CompletelyRandomForestRegressor": forests.CompletelyRandomForestRegressor,
    "GCForestClassifier": GCForestClassifier,
    "Grain": Grain,
    "MultiGrainedScanner": MultiGrainedScanner,
    "PlainForest": PlainForest,
    "RandomForest": forests.RandomForest,
    "RandomForestRegressor": forests.RandomForestRegressor,
    "Tree": Tree,
    "Trees": PackedTrees,
}


def upgrade(name: str, state: dict[str, Any]) -> dict[str, Any]:
    """Today's state for an object of format 1 or 2. New settings get the values that change nothing."""
    if name == "Trees":
        return vars(_packed(**state))
    if name == "CascadeForestClassifier":
        state |= {"extra_trees": False, "screening": False, "max_memory": 4.0}
        if "levels_" in state:
            state["thresholds_"] = [math.inf] * len(state["levels_"])
            state["n_outputs_"] = len(state["classes_"])
    if name == "GCForestClassifier":
        state["raw_values"] = False
        if "cascade_" in state:
            state |= {"raw_values_": False, "column_names_": None}
    if name == "MultiGrainedScanner" and "models_" in state:
        state["column_names_"] = None
    return state


def _packed(
    nodes: Any, missing_right: Any, counts: Any, starts: Any, n_features: int, n_classes: int
) -> PackedTrees:
    """They were stored unpacked, and a leaf's ``-feature`` was its number of classes."""
    kinds = nodes.dtype, counts.dtype, missing_right.dtype, nodes.ndim, counts.ndim
    if kinds != (NODE, COUNT, bool, 1, 1) or missing_right.shape != nodes.shape:
        raise ValueError("a tree's arrays do not fit together.")
    nodes = nodes.copy()
    nodes["feature"] -= nodes["feature"] < -1
    packing = Packing.choose(
        int(np.diff(starts, axis=0).max()), n_features, n_classes, False, False
    )
    packed = packing.pack(nodes, missing_right, counts)
    return PackedTrees(*packed, starts, packing.shift, n_features, n_classes)
