"""Which of scikit-learn's objects a saved model may hold, and the checks that they need."""

from typing import Any

import numpy as np

# Beside these, skops allows only plain containers, NumPy's arrays and scikit-learn's estimators.
_ALLOWED = {
    "numpy": "dtype mean",
    "scipy._lib.array_api_compat.numpy._aliases": "asarray",
    "scipy._external.array_api_compat.numpy._aliases": "asarray",
    "scipy.interpolate._bsplines": "BSpline _BSpline",
    "sklearn._loss.loss": "HalfTweedieLossIdentity",
    "sklearn.calibration": "_CalibratedClassifier _SigmoidCalibration _TemperatureScaling",
    "sklearn.ensemble._hist_gradient_boosting.predictor": "TreePredictor",
    "sklearn.feature_selection._mutual_info": "mutual_info_classif mutual_info_regression",
    "sklearn.feature_selection._univariate_selection": "chi2 f_classif f_regression",
    "sklearn.gaussian_process._gpc": "_BinaryGaussianProcessClassifierLaplace",
    "sklearn.gaussian_process.kernels": (
        "ConstantKernel DotProduct Matern Product RBF RationalQuadratic Sum WhiteKernel"
    ),
    "sklearn.impute._iterative": "_ImputerTriplet",
    "sklearn.metrics._scorer": "_PassthroughScorer",
    "sklearn.model_selection._split": (
        "KFold StratifiedKFold GroupKFold StratifiedGroupKFold LeaveOneGroupOut PredefinedSplit"
    ),
    "sklearn.neural_network._stochastic_optimizers": "AdamOptimizer SGDOptimizer",
    "sklearn.tree._tree": "Tree",
}
ALLOWED = [f"{module}.{name}" for module, names in _ALLOWED.items() for name in names.split()]


def check_types(types: list[str]) -> None:
    """Refuse what loading would refuse."""
    if others := sorted(set(types) - set(ALLOWED)):
        raise TypeError(
            f"it holds {', '.join(others)}, which loading could not check for safety. A file holds "
            "no functions or classes of your own, and no search trees. For nearest neighbours, set "
            'algorithm="brute". Of a grid search, save best_estimator_.'
        )


def check_trees(estimator: Any) -> None:
    """scikit-learn's trees do not check their indices, so a damaged one could read any memory."""
    if hasattr(estimator, "tree_"):
        tree = estimator.tree_
        if not 0 < tree.node_count <= tree.capacity:
            raise ValueError("a tree has the wrong number of nodes.")
        children = np.array([tree.children_left, tree.children_right])
        _check_nodes(children[0] != -1, children, tree.feature, estimator.n_features_in_)
    for predictors in getattr(estimator, "_predictors", ()):  # of histogram gradient boosting
        for predictor in predictors:
            nodes, n_sets = predictor.nodes, len(predictor.raw_left_cat_bitsets)
            children = np.array([nodes["left"], nodes["right"]])
            if (
                not len(nodes)
                or (nodes["bitset_idx"][nodes["is_categorical"] != 0] >= n_sets).any()
            ):
                raise ValueError("a tree points outside itself.")
            is_split, features = nodes["is_leaf"] == 0, nodes["feature_idx"]
            _check_nodes(is_split, children, features, estimator.n_features_in_)


def _check_nodes(is_split: Any, children: Any, features: Any, n_features: int) -> None:
    in_tree = (np.arange(len(is_split)) < children) & (children < len(is_split))
    if not (in_tree & (features >= 0) & (features < n_features))[:, is_split].all():
        raise ValueError("a tree points outside itself.")
