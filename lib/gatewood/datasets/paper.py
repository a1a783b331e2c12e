"""The gcForest paper's larger data sets, in the splits of its authors' code.

Each loader reads ``<name>.npz`` from the folder that ``GATEWOOD_DATA`` names. Failing that, it
downloads the set from its public home into scikit-learn's data folder, once.
"""

import os
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
import sklearn.datasets
from scipy.io import loadmat
from sklearn.model_selection import train_test_split

from gatewood.checks import check_choice
from gatewood.datasets.bundled import Array, Split

Arrays = dict[str, Any]
SEMG_URL = (
    "https://archive.ics.uci.edu/ml/machine-learning-databases/00313/"
    "sEMG_Basic_Hand_movements_upatras.zip"
)
SUBJECTS = ["female_1", "female_2", "female_3", "male_1", "male_2"]
# A stratified split depends on how the classes are numbered. These are the authors' orders.
GRASPS = ["spher", "tip", "palm", "lat", "cyl", "hook"]
SITES = ["CYT", "NUC", "MIT", "ME3", "ME2", "ME1", "EXC", "VAC", "POX", "ERL"]


def fetch_mnist() -> Split:
    """MNIST (Y. LeCun and C. Cortes): 60,000 and 10,000 images of 28×28 bytes."""
    data = _find("mnist", _download_mnist, Split._fields)
    return Split(*(data[name] for name in Split._fields))


def fetch_adult() -> Split:
    """ADULT (B. Becker and R. Kohavi): 32,561 and 16,281 rows. Categories are numbered."""
    data = _find("adult", _download_adult, Split._fields)
    return Split(*(data[name] for name in Split._fields))


def fetch_yeast() -> Split:
    """YEAST (K. Nakai and P. Horton): 1,038 and 446 proteins, 8 features, 10 sites."""
    data = _find("yeast", _download_yeast, ("X", "y"))
    return _split(data, *_seventy_thirty(data["y"], SITES))


def fetch_orl(per_person: int = 5) -> Split:
    """ORL (AT&T Laboratories Cambridge): 40 people's faces, 64×64; 10 each, some to train on."""
    check_choice("per_person", per_person, range(1, 10))
    data = _find("olivetti", _download_orl, ("X", "y"))
    y = data["y"]
    size = len(y) * per_person // 10
    rows = train_test_split(np.arange(len(y)), train_size=size, random_state=3, stratify=y)
    return _split(data, *rows)


def fetch_semg(grouped: bool = False) -> Split:
    """sEMG (C. Sapsanis et al.): 1,260 and 540 muscle signals of 3,000 steps, from 6 grasps.

    The paper treats a recording's two channels as two examples, so most test signals have a twin
    in the training set. ``grouped=True`` keeps each pair on one side.
    """
    data = _find("semg", _download_semg, ("X", "y", "trial"))
    if not grouped:
        return _split(data, *_seventy_thirty(data["y"], GRASPS))
    trials, first = np.unique(data["trial"], return_index=True)
    is_train = np.isin(data["trial"], trials[_seventy_thirty(data["y"][first], GRASPS)[0]])
    return _split(data, is_train, ~is_train)


def _find(name: str, download: Callable[[], Arrays], keys: tuple[str, ...]) -> Arrays:
    folder = os.environ.get("GATEWOOD_DATA")
    if folder and (path := Path(folder).expanduser() / f"{name}.npz").exists():
        with np.load(path) as file:
            return {key: file[key] for key in keys}
    try:
        return download()
    except OSError as error:
        raise OSError(
            f"Could not download {name} ({error}). Connect to the internet and try again, or set "
            f"GATEWOOD_DATA (now {folder!r}) to a folder that holds {name}.npz, with the arrays "
            f"{', '.join(keys)}."
        ) from error


def _seventy_thirty(y: Array, order: list[str]) -> list[Array]:
    numbers = [order.index(label) for label in y]
    return train_test_split(np.arange(len(y)), train_size=0.7, random_state=0, stratify=numbers)


def _split(data: Arrays, train: Any, test: Any) -> Split:
    return Split(data["X"][train], data["y"][train], data["X"][test], data["y"][test])


def _download_mnist() -> Arrays:
    X, y = sklearn.datasets.fetch_openml(data_id=554, return_X_y=True, as_frame=True)
    data = {"X": X.to_numpy(np.uint8).reshape(-1, 28, 28), "y": y.astype(np.uint8).to_numpy()}
    return _split(data, slice(60_000), slice(60_000, None))._asdict()


def _download_adult() -> Arrays:
    X, y = sklearn.datasets.fetch_openml(data_id=1590, return_X_y=True, as_frame=True)
    for name in X.select_dtypes("category"):
        words = X[name].astype(object).fillna("?").to_numpy(str)
        X[name] = np.unique(words, return_inverse=True)[1]
    data = {"X": X.to_numpy(np.float32), "y": y.to_numpy(str)}
    return _split(data, slice(16_281, None), slice(16_281))._asdict()  # the test rows come first


def _download_yeast() -> Arrays:
    X, y = sklearn.datasets.fetch_openml(data_id=181, return_X_y=True, as_frame=True)
    return {"X": X.to_numpy(np.float32), "y": y.to_numpy(str)}


def _download_orl() -> Arrays:
    faces = sklearn.datasets.fetch_olivetti_faces()
    return {"X": np.rint(faces.images * 242).astype(np.uint8), "y": faces.target}  # as first stored


def _download_semg() -> Arrays:
    parts: Arrays = {"X": [], "y": [], "trial": []}
    with ZipFile(sklearn.datasets.fetch_file(SEMG_URL)) as archive:
        for s, subject in enumerate(SUBJECTS):
            with archive.open(f"Database 1/{subject}.mat") as file:
                arrays = loadmat(file)
            for (g, grasp), channel in product(enumerate(sorted(GRASPS)), (1, 2)):
                n = len(signals := arrays[f"{grasp}_ch{channel}"])
                parts["X"].append(signals[:, :, None].astype(np.float32))
                parts["y"].append(np.full(n, grasp))
                parts["trial"].append((s * len(GRASPS) + g) * n + np.arange(n))
    return {key: np.concatenate(values) for key, values in parts.items()}
