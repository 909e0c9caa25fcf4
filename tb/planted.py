"""Verilog from gateware whose source has a bug planted in it."""

import importlib
import inspect
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from types import CodeType
from unittest import mock

from amaranth import ResetSignal

from cryptodse.soc.verilog import Generate
from cryptodse.stages.stage import Stage


@dataclass(frozen=True)
class Bug:
    """In the `module` of cryptodse, the text `right` becomes `wrong`."""

    module: str
    right: str
    wrong: str

    @contextmanager
    def planted(self):
        module = importlib.import_module(f"cryptodse.{self.module}")
        source = inspect.getsource(module)
        assert source.count(self.right) == 1, f"{self.module} must have `{self.right}` once"
        edited = compile(source.replace(self.right, self.wrong), module.__file__, "exec")
        bodies = {code.co_qualname: code for code in _nested(edited)}
        owners = [module, *filter(inspect.isclass, vars(module).values())]
        with ExitStack() as stack:
            stack.enter_context(mock.patch.dict(vars(module), ResetSignal=ResetSignal))
            for each in (each for owner in owners for each in vars(owner).values()):
                if inspect.isfunction(each) and each.__code__.co_filename == module.__file__:
                    stack.callback(setattr, each, "__code__", each.__code__)
                    each.__code__ = bodies[each.__qualname__]
            yield


def _nested(code):
    for inner in (each for each in code.co_consts if isinstance(each, CodeType)):
        yield inner
        yield from _nested(inner)


@dataclass(frozen=True)
class Planted(Stage):
    """Keyed on the bug too, so that the cache never takes it for the real design."""

    kind = "verilog"
    outputs = ("design.v",)

    source: Generate
    bug: Bug

    def run(self, tools, inputs, folder):
        with self.bug.planted():
            return self.source.run(tools, inputs, folder)
