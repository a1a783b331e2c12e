"""Stores gatewood's objects under names that do not depend on where their code lives.

In a file, such an object is the list ``[MARK, name, state]``, and a class is ``[MARK, name, None]``.
"""

import json
from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from gatewood.compiled.packed import PackedTrees
from gatewood.recurrent import Cell
from gatewood.storage import (
    forest_formats,
    recurrent_formats,
    scikit_learn_formats,
    scikit_learn_parts,
    table_formats,
)

FORMAT, MARK = 3, "<gatewood>"
FAMILIES: list[Any] = [forest_formats, recurrent_formats, table_formats]
CLASSES = {name: kind for family in FAMILIES for name, kind in family.CLASSES.items()}
NAMES = {kind: name for name, kind in CLASSES.items()}


def to_named(thing: Any) -> Any:
    """A copy in which lists stand for gatewood's objects and for pipelines. Arrays are shared."""
    if type(thing) is Pipeline:  # by its steps, so that any scikit-learn can open it
        return [MARK, "Pipeline", to_named({"steps": thing.steps, "verbose": thing.verbose})]
    kind = thing if isinstance(thing, type) else type(thing)
    if kind in NAMES:
        return [MARK, NAMES[kind], None if thing is kind else to_named(vars(thing))]
    if issubclass(kind, Cell):
        raise TypeError(
            f"{kind.__name__} is a cell of your own. Its step is code, and a saved model holds no "
            "code. Keep its weights with np.savez(path, **cell.params), or use pickle for a file "
            "that only you will open."
        )
    return _map_parts(to_named, thing)


def from_named(thing: Any, number: int) -> Any:
    """The reverse, for a file of this format. Trees are checked as they are built."""
    if not (type(thing) is list and len(thing) == 3 and type(thing[0]) is str and thing[0] == MARK):
        thing = _map_parts(lambda part: from_named(part, number), thing)
        scikit_learn_formats.fill_in(thing)
        scikit_learn_parts.check_trees(thing)
        return thing
    name, state = thing[1], from_named(thing[2], number)
    if state is None:
        return CLASSES[name]
    if name == "Pipeline":
        return Pipeline(state["steps"], verbose=state["verbose"])
    if name in scikit_learn_formats.REBUILT:
        return scikit_learn_formats.REBUILT[name](state)
    for family in FAMILIES if number < FORMAT else ():
        if name in family.CLASSES:
            state = family.upgrade(name, state)
    built = object.__new__(CLASSES[name])
    vars(built).update(state)
    if isinstance(built, PackedTrees):
        built.check()
    return built


def named_node(node: dict[str, Any]) -> dict[str, Any]:
    """An entry of an earlier skops schema, or the list for one that skops can no longer build."""
    as_list = {"__module__": "builtins", "__class__": "list", "__loader__": "ListNode"}
    module, name, state = str(node.get("__module__")), node.get("__class__"), node.get("content")
    if module in scikit_learn_formats.MOVED:
        return node | {"__module__": scikit_learn_formats.MOVED[module]}
    if scikit_learn_formats.is_old_tree(node):
        state = as_list | {"content": [node["__reduce__"]["args"], state]}
    elif module != scikit_learn_formats.REMOVED and not module.startswith("gatewood."):
        return node
    name = name if module.startswith("gatewood.") else f"scikit-learn {name}"
    text = {"__module__": "builtins", "__class__": "str", "__loader__": "JsonNode", "is_json": True}
    words = [text | {"content": json.dumps(word)} for word in (MARK, name)]
    return node | as_list | {"content": [*words, state]}


def _map_parts(function: Callable[[Any], Any], thing: Any) -> Any:
    """A copy of a container or of one of scikit-learn's objects, with the function of each part."""
    if isinstance(thing, list | set) or type(thing) is tuple:
        return type(thing)(map(function, thing))
    if isinstance(thing, np.ndarray) and thing.dtype == object:
        return np.frompyfunc(function, 1, 1)(thing, out=thing.copy())
    is_dict = isinstance(thing, dict)
    if is_dict or (type(thing).__module__.startswith("sklearn.") and hasattr(thing, "__dict__")):
        thing = copy(thing)
        parts = thing if is_dict else vars(thing)
        parts.update({key: function(part) for key, part in parts.items()})
    return thing
