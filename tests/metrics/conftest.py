import matplotlib.pyplot as plt
import numpy as np
import pytest


@pytest.fixture(params=range(12))
def rng(request):
    """A property test runs once for each seed."""
    return np.random.RandomState(request.param)


@pytest.fixture(autouse=True)
def no_figure_left_open():
    yield
    plt.close("all")
