"""The recurrent classes under their stable names, and what earlier formats stored for them."""

from typing import Any

import numpy as np

import gatewood as gw
from gatewood.estimators.scaling import Scaling
from gatewood.estimators.writer import Embedding
from gatewood.recurrent import Network

CLASSES: dict[str, type] = {
    "CharacterModel": gw.CharacterModel,
    "Embedding": Embedding,
    "GRU": gw.GRU,
    "LSTM": gw.LSTM,
    "Network": Network,
    "RNN": gw.RNN,
    "RecurrentClassifier": gw.RecurrentClassifier,
    "RecurrentRegressor": gw.RecurrentRegressor,
    "Scaling": Scaling,
}


def upgrade(name: str, state: dict[str, Any]) -> dict[str, Any]:
    """The attributes of an object of format 1 or 2, as they are today."""
    state.pop("n_notes", None)
    if name in ("RecurrentClassifier", "RecurrentRegressor"):
        state["per_step"] = False
        if "mean_" in state:
            mean, scale = state.pop("mean_"), state.pop("scale_")
            state["scaling_"] = Scaling(mean, scale, knee=np.full(len(mean), np.inf))
            state["column_names_"] = None
    return state
