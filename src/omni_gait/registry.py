"""Every gait's definition, by the name that options and stored files give it."""

from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from dog_model.errors import InputError

if TYPE_CHECKING:
    from omni_gait.kit import Kit

GAITS = {"default": "omni_gait.trot.kit:TrotKit", "paper": "omni_gait.paper.kit:PaperKit"}


@cache
def kit_type(gait: str) -> "type[Kit]":
    if gait not in GAITS:
        raise InputError(f"no gait is named {gait!r}; choose {' or '.join(GAITS)}")
    return cast("type[Kit]", resolve_name(GAITS[gait]))
