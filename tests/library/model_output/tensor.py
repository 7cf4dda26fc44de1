import numpy as np


class Tensor:
    """Like a tensor on a GPU, which NumPy cannot read."""

    def __init__(self, values):
        self.ndim = np.ndim(values)
        self.tolist = lambda: values
