"""What cells can do beyond their equations. The core loads each part only when it is used."""

from functools import cache

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__getattr__ = cache(__getattr__)  # or every use would import again
