"""A named tuple that helpers pass by address. By value, a large one costs half a microsecond a call."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_getattr_generic, models, register_model

from engine.kernels.simd import builtin


class Reference(types.Type):  # type: ignore[misc]
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"Reference({target})")

    def place_of(self, field: str) -> int:
        return int(self.target.fields.index(field))


@register_model(Reference)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Reference) -> None:
        super().__init__(manager, kind, manager.lookup(kind.target).get_value_type().as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, kind: Reference, field: str) -> Any:
        return kind.target[kind.place_of(field)]


@lower_getattr_generic(Reference)  # type: ignore[untyped-decorator]
def _read_field(_context: Any, builder: Any, kind: Reference, address: Any, field: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, address, 0, kind.place_of(field)))


@builtin
def by_reference(_context: Any, fields: Any) -> Any:
    """It lasts until the calling kernel returns."""
    return Reference(fields)(fields), lambda _c, builder, _s, values: cgutils.alloca_once_value(
        builder, *values
    )
