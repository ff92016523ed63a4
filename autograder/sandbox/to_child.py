"""Messages from the judge to a child are pickles, since the child may trust the judge.

Replies travel by `from_child` instead, since the judge must never unpickle what a child has made.
"""

import copy
import io
import pickle
import struct
import sys
from collections.abc import Callable
from types import FunctionType, GeneratorType, MethodType
from typing import Any

import cloudpickle

from autograder.student.values import is_tensor
from autograder.student.values.table import Foreign
from autograder.student.values.tensors import with_gradient

HEADER = struct.Struct("!Q")


def is_authors(code: Any) -> bool:
    """Tell whether a function or a class was written in `solutions` or in a hidden cell."""
    return str(code.__module__).partition(".")[0] in ("solutions", "hidden")


def pack(message: Any, refer: Callable[[Any], Any]) -> bytes:
    """Pickle a message.

    `refer` is offered each object that might have to stay in its process. It returns the details of
    a handle, or None to have the object copied, code and all.
    """

    class Packer(cloudpickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            if is_tensor(value) and value.is_leaf and value.grad is not None:
                # PyTorch's own pickle leaves the gradient out.
                return with_gradient, (_without_gradient(value), value.grad)
            details = refer(value) if _may_stay(value) else None
            return super().reducer_override(value) if details is None else (_handle, (details,))

    if solutions := sys.modules.get("solutions"):
        cloudpickle.register_pickle_by_value(solutions)  # which a child cannot import
    pickled = io.BytesIO()
    Packer(pickled, protocol=4).dump(message)  # under protocol 5, an array could arrive read-only
    return HEADER.pack(pickled.tell()) + pickled.getbuffer()


def receive(read: Callable[[int], bytes | bytearray], resolve: Callable[[Any], Any]) -> Any:
    class Unpacker(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            is_handle = (module, name) == (__name__, _handle.__name__)
            return resolve if is_handle else super().find_class(module, name)

    (size,) = HEADER.unpack(read(HEADER.size))
    return Unpacker(io.BytesIO(read(size))).load()


def _without_gradient(tensor: Any) -> Any:
    return with_gradient(copy.deepcopy(tensor), None)


def _may_stay(value: Any) -> bool:
    if isinstance(value, Foreign):
        return True
    if isinstance(value, MethodType):
        return _may_stay(value.__self__)
    code = value if isinstance(value, type | FunctionType) else type(value)
    is_local = "<" in code.__qualname__  # a lambda or a closure, which would travel as its code
    return isinstance(value, GeneratorType) or is_local or is_authors(code)


def _handle(details: Any) -> Any:
    """Stand in a pickle for the receiver's own `resolve`."""
