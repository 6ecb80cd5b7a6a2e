"""On an AMD processor with AVX-512, send a model's matrix products to oneDNN, a part of torch.

There it beats torch's default, Intel's MKL. On Intel's processors it does not, and on AMD's older
ones it can be 15% slower. No layer is replaced, and the arithmetic is still float32.
"""

import os
import platform
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from isolab.models.base import Model


def fast_products(model: Model) -> AbstractContextManager[Any]:
    return _OneDnn() if _applies(model) else nullcontext()


def store_by_column(model: Model) -> None:
    """GPT-2 keeps its weights transposed, and oneDNN would copy them at every call."""
    for module in model.network.modules():
        if type(module).__name__ == "Conv1D" and _applies(model):
            weight = module.get_parameter("weight")
            weight.data = weight.data.T.contiguous().T


@cache
def one_dnn_is_quicker() -> bool:
    linux = Path("/proc/cpuinfo")
    processor = linux.read_text(errors="replace") if linux.exists() else platform.processor()
    return (
        "AuthenticAMD" in processor
        and torch.backends.cpu.get_cpu_capability() == "AVX512"
        and hasattr(torch.ops.mkldnn, "_linear_pointwise")
    )


if one_dnn_is_quicker():
    # oneDNN and torch's wrapper of it each keep plans for 1,024 shapes of product, so that memory
    # grows with the corpus. A batch needs a handful. Both read their limit once, at first use.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "16")


def _applies(model: Model) -> bool:
    return model.device.type == "cpu" and model.dtype == torch.float32 and one_dnn_is_quicker()


class _OneDnn(TorchFunctionMode):
    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func is torch.nn.functional.linear and len(args) == 3:
            return _linear(*args)
        if func is torch.addmm and not kwargs and args[0].ndim == 1 and args[2].T.is_contiguous():
            bias, x, weight = args
            return _linear(x, weight.T, bias)
        return func(*args, **kwargs or {})


def _linear(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None) -> torch.Tensor:
    return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")
