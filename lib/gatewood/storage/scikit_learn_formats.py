"""Brings estimators that scikit-learn wrote before its version 1.10 up to date."""

from collections.abc import Callable
from functools import partial
from inspect import signature
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble._forest import BaseForest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import (
    LogisticRegressionCV,
    RidgeClassifier,
    RidgeClassifierCV,
    SGDClassifier,
    SGDRegressor,
)
from sklearn.tree import BaseDecisionTree
from sklearn.tree._tree import NODE_DTYPE, Tree

# Trees have since learned to split on categories. These are None in a model that has none.
ON_CATEGORIES = "is_categorical_", "_categorical_counts", "_categorical_encoder", "_preprocessor"
MOVED = {"_loss": "sklearn._loss._loss"}  # modules
REMOVED = "sklearn.linear_model._passive_aggressive"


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


def new_sgd(kind: type, state: dict[str, Any]) -> Any:
    """The SGD estimator that answers and learns as a PassiveAggressive one did."""
    model, loss = kind(), state["loss"].removeprefix("squared_")
    rate = "pa1" if loss == state["loss"] else "pa2"
    model.__setstate__(state | {"loss": loss, "learning_rate": rate, "eta0": state["C"]})
    return model


REBUILT: dict[str, Callable] = {  # by the name of the class that was saved
    "scikit-learn Tree": lambda parts: new_tree(*parts),
    "scikit-learn PassiveAggressiveClassifier": partial(new_sgd, SGDClassifier),
    "scikit-learn PassiveAggressiveRegressor": partial(new_sgd, SGDRegressor),
}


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
