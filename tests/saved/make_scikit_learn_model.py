"""Save a model that holds scikit-learn's estimators, with its input and its answers.

Run it with a released gatewood and an earlier scikit-learn. The files never change.
"""

from pathlib import Path

import gatewood as gw
import numpy as np
import sklearn
from sklearn import linear_model
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, RidgeClassifier
from sklearn.pipeline import make_pipeline

if __name__ == "__main__":
    X = np.random.default_rng(0).random((40, 3))
    y, X[::7, 1] = X.sum(axis=1) > 1.5, np.nan
    trees = RandomForestClassifier(2), GradientBoostingClassifier(n_estimators=2)
    lines = LogisticRegression(), LogisticRegressionCV(Cs=2, cv=2), RidgeClassifier()
    removed = linear_model.PassiveAggressiveClassifier(C=0.3, loss="squared_hinge")
    cascade = gw.CascadeForestClassifier(learners=[*trees, *lines, removed], cv=2, max_levels=1)
    model, folder = (
        make_pipeline(SimpleImputer(), cascade),
        Path(__file__).with_name("scikit_learn"),
    )
    gw.save(model.fit(X, y), path := folder / f"{sklearn.__version__}.gatewood")
    np.savez(path.with_suffix(".npz"), X=X, answers=model.predict_proba(X))
