"""Brings estimators that scikit-learn wrote before its version 1.10 up to date."""

from inspect import signature
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble._forest import BaseForest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegressionCV, RidgeClassifier, RidgeClassifierCV
from sklearn.tree import BaseDecisionTree
from sklearn.tree._tree import NODE_DTYPE, Tree

# Trees have since learned to split on categories. These are None in a model that has none.
ON_CATEGORIES = "is_categorical_", "_categorical_counts", "_categorical_encoder", "_preprocessor"
MOVED = {"_loss": "sklearn._loss._loss"}  # modules


def is_old_tree(node: dict[str, Any]) -> bool:
    """Whether an entry of a skops schema is a tree that does not count its categories."""
    return node.get("__loader__") == "TreeNode" and len(node["__reduce__"]["args"]["content"]) == 3


def new_tree(sizes: tuple, state: dict[str, Any]) -> Tree:
    """The same tree, in which every feature is a number."""
    old, tree = state["nodes"], Tree(*sizes, np.full(sizes[0], -1))
    nodes = np.zeros(len(old), NODE_DTYPE)
    nodes[list(old.dtype.names)] = old
    tree.__setstate__(state | {"nodes": nodes})
    return tree


def fill_in(thing: Any) -> None:
    """Give an estimator the settings and attributes that its class has gained."""
    if not isinstance(thing, BaseEstimator):
        return
    own, settings = vars(thing), signature(type(thing)).parameters.values()
    gained = {s.name: s.default for s in settings if s.default is not s.empty}
    match thing:
        case BaseDecisionTree(n_outputs_=_) | BaseForest(n_outputs_=_):
            gained |= dict.fromkeys(ON_CATEGORIES)
        case SimpleImputer(_fit_dtype=dtype):
            gained["_fill_dtype"] = dtype
        case RidgeClassifier(_label_binarizer=labels) | RidgeClassifierCV(_label_binarizer=labels):
            gained["classes_"] = labels.classes_
        case LogisticRegressionCV(l1_ratios=None):
            thing.l1_ratios = (float(own["penalty"] == "l1"),)
    own.update(gained | own)
