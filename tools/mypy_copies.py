"""A mypy plugin that checks the arguments of `Frozen.but` against the model's fields."""

from collections.abc import Callable

from mypy.nodes import ARG_NAMED_OPT, ARG_STAR2, CallExpr, Var
from mypy.plugin import MethodSigContext, Plugin
from mypy.types import FunctionLike, Instance

FROZEN = "pipeline.frozen.Frozen"


class Copies(Plugin):
    def get_method_signature_hook(
        self, fullname: str
    ) -> Callable[[MethodSigContext], FunctionLike] | None:
        return _with_fields if fullname.endswith(".but") else None


def _with_fields(call: MethodSigContext) -> FunctionLike:
    unpacks = isinstance(call.context, CallExpr) and ARG_STAR2 in call.context.arg_kinds
    if unpacks or not isinstance(call.type, Instance):
        return call.default_signature
    fields = {
        name: symbol.node.type
        for model in reversed(call.type.type.mro)
        if model.has_base(FROZEN)
        for name, symbol in model.names.items()
        if isinstance(symbol.node, Var) and symbol.node.type and not name.startswith("_")
    }
    return call.default_signature.copy_modified(
        arg_names=list(fields),
        arg_types=list(fields.values()),
        arg_kinds=[ARG_NAMED_OPT] * len(fields),
    )


def plugin(_version: str) -> type[Plugin]:
    return Copies
