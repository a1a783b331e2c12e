"""Keeps matrix products on one thread."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def one_thread() -> AbstractContextManager[Any]:
    """Threads would change a product's last digits, and on a busy machine slow it tenfold."""
    return _blas().limit(limits=1)
