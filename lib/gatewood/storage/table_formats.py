"""The preparing steps and the forecaster under their stable names, and what earlier formats stored."""

import json
from typing import Any

import gatewood as gw

CLASSES = {
    "Forecaster": gw.Forecaster,
    "SequenceFiller": gw.SequenceFiller,
    "TableEncoder": gw.TableEncoder,
}


def upgrade(name: str, state: dict[str, Any]) -> dict[str, Any]:
    """Formats 1 and 2 held scikit-learn's encoders and no schema; format 1 also held no units."""
    if name == "SequenceFiller":
        fitted = {"names_": None, "schema_": None} if "means_" in state else {}
        return state | {"schema": None} | fitted
    if "kinds_" not in state:
        return state
    categories = {
        column: [word for word in encoder.categories_[0] if isinstance(word, str)]
        for column, encoder in state.pop("encoders_").items()
    }
    return state | {
        "categories_": categories,
        "effects_": {},
        "names_in_": [*state["kinds_"]],
        # How often a category was new is not known, so a column with many may have any.
        "novelty_": {column: 1.0 for column, words in categories.items() if len(words) > 20},
        "schema_": json.dumps({"kinds": state["kinds_"]}),
        "units_": state.get("units_"),
    }
