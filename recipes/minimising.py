"""The values that minimise a loss, within bounds."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from scipy.optimize import minimize

Bounds = tuple[float | None, float | None]


def minimised(loss: Callable[[torch.Tensor], torch.Tensor], bounds: Sequence[Bounds]) -> list[float]:
    """By L-BFGS from zeros, with torch's gradients. They are rounded as they are shipped."""

    def with_gradient(at: np.ndarray) -> tuple[float, np.ndarray]:
        values = torch.tensor(at, requires_grad=True)
        found = loss(values)
        return found.item(), torch.autograd.grad(found, values)[0].numpy()

    best = minimize(with_gradient, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds)
    return [round(value, 2) + 0.0 for value in best.x.tolist()]
