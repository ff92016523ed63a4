"""These rules explain errors with PyTorch's modules and tensors."""

from .failure import Failure, explains


@explains(
    r"^AttributeError: (?:cannot assign \w+ before Module.__init__\(\) call"
    r"|'\w+' object has no attribute '_(?:modules|parameters|backward_hooks)')"
)
def module_not_set_up(failure: Failure) -> str:
    return "The `__init__` of an `nn.Module` has to start with `super().__init__()`."


@explains(r"^RuntimeError: Can't call numpy\(\) on Tensor that requires grad")
def numpy_on_a_gradient(failure: Failure) -> str:
    return (
        "NumPy cannot carry a gradient. Use PyTorch's own functions here, "
        "since `.detach()` would cut the gradient off."
    )
