"""Saving models, and loading them without running any code from the file."""

import json
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import skops.io

from gatewood.drafts import draft_of
from gatewood.storage import scikit_learn_parts
from gatewood.storage.stable_names import FORMAT, from_named, named_node, to_named

LABEL, SCHEMA = "gatewood.json", "schema.json"


def save(model: Any, path: str | Path, replace: bool = True) -> None:
    """Write an estimator, a cell or a pipeline to a file.

    The file appears whole or not at all. It may replace a saved model, unless ``replace`` is
    False, but never any other file.

    >>> from tempfile import TemporaryDirectory
    >>> from gatewood import RandomForest
    >>> with TemporaryDirectory() as folder:
    ...     save(RandomForest(5).fit([[0], [1]], ["a", "b"]), f"{folder}/forest.gatewood")
    ...     load(f"{folder}/forest.gatewood").classes_.tolist()
    ['a', 'b']
    """
    path = Path(path).expanduser().resolve()
    if path.exists() and path.stat().st_size and _label(path) is None:
        raise FileExistsError(f"{path} exists and is not a saved model. Choose another name.")
    with draft_of(path, replace=replace) as draft:
        try:
            skops.io.dump(to_named(model), draft)
            scikit_learn_parts.check_types(skops.io.get_untrusted_types(file=draft))
        except (TypeError, RecursionError) as error:  # the second, if its parts form a loop
            raise TypeError(f"The model cannot be saved: {error}") from error
        label = {name: version(name) for name in ("gatewood", "scikit-learn")}
        with ZipFile(draft, "a") as archive:
            archive.writestr(LABEL, json.dumps({"format": FORMAT} | label))


def load(path: str | Path) -> Any:
    """Read a model that :func:`save` wrote.

    Only a fixed list of types is built, and every tree's indices are checked.
    """
    path = Path(path).expanduser()
    if (label := _label(path)) is None:
        raise ValueError(f"{path.name} is damaged, or was not written by gatewood.save.")
    if (number := label["format"]) > FORMAT:
        raise ValueError(
            f"{path.name} has format {number}, and this gatewood reads up to {FORMAT}. Upgrade it."
        )
    ours = version("scikit-learn")
    try:
        is_current = number >= 3 and label.get("scikit-learn") == ours
        source: Any = path if is_current else _with_stable_names(path)
        return from_named(skops.io.load(source, trusted=scikit_learn_parts.ALLOWED), number)
    except Exception as error:  # a damaged file can fail in any way
        if (theirs := _scikit_learn_of(path)) not in (None, ours):
            raise ValueError(
                f"{path.name} holds estimators of scikit-learn {theirs}, and the installed {ours} "
                f"cannot read them ({error}). Install scikit-learn=={theirs}, or fit the model "
                "again. Models made only of gatewood's parts open under any version."
            ) from error
        raise ValueError(
            f"{path.name} is damaged or unsafe, and was not loaded: {error}"
        ) from error


def _label(path: Path) -> dict[str, Any] | None:
    try:
        with ZipFile(path) as archive:
            label = json.loads(archive.read(LABEL))
        return label | {"format": int(label["format"])}
    except BadZipFile, KeyError, TypeError, ValueError, NotImplementedError:
        return None


def _with_stable_names(path: Path) -> BytesIO:
    """A copy of an earlier file, in which lists stand for the classes that have moved or changed."""
    copy = BytesIO()
    with ZipFile(path) as old, ZipFile(copy, "w") as new:
        for name in old.namelist():
            content: Any = old.read(name)
            if name == SCHEMA:
                content = json.dumps(json.loads(content, object_hook=named_node))
            new.writestr(name, content)
    return copy


def _scikit_learn_of(path: Path) -> str | None:
    """The version that scikit-learn's estimators in an undamaged file carry, if it has any."""
    versions = []

    def note(node: dict[str, Any]) -> dict[str, Any]:
        if isinstance(found := node.get("_sklearn_version"), dict) and "content" in found:
            versions.append(json.loads(found["content"]))
        return node

    try:
        with ZipFile(path) as archive:
            if archive.testzip() is None:
                json.loads(archive.read(SCHEMA), object_hook=note)
    except BadZipFile, KeyError, TypeError, ValueError:
        return None
    return versions[0] if versions else None
