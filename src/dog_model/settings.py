"""Settings, each declared once with its default, unit and range.

The declaration serves YAML files, ROS parameters and the command line alike.
"""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, ClassVar, TypeVar, cast

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dog_model.errors import InputError

# Dynamic similarity: under the same gravity, times go with the square root of lengths.
_SIZE_EXPONENT = {
    "m": 1.0,
    "s": 0.5,
    "m/s": 0.5,
    "rad/s": -0.5,
    "1/s": -0.5,
    "rad/s²": -1.0,
    "1/s²": -1.0,
}

Values = dict[str, dict[str, Any]]
"""By `Settings.section`, then by name."""
NUMBERS = (int, float, float | None)
"""The types of the settings that take a number."""
SettingsT = TypeVar("SettingsT", bound="Settings")


def setting(
    default: Any,
    unit: str,
    description: str,
    low: float | None = None,
    high: float | None = None,
    *,
    scaled: bool = False,
    safe: tuple[float, float] | None = None,
) -> Any:
    """Declare a setting. A `scaled` default is LittleDog's, and follows another robot's size.

    So does `safe`, the narrower range outside which the robot would fall.
    """
    exponent = _SIZE_EXPONENT[unit] if scaled else 0.0
    extra: dict[str, Any] = {"unit": unit, "size_exponent": exponent, "safe": safe}
    return Field(default, description=description, ge=low, le=high, json_schema_extra=extra)


def scaled_setting(default: float, unit: str, description: str, low: float, high: float) -> Any:
    """Declare a setting whose default is LittleDog's, and follows another robot's size."""
    return setting(default, unit, description, low, high, scaled=True)


class Settings(BaseModel):
    """An immutable, validated group of settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    section: ClassVar[str]
    """Where the group stands in a parameter file: a node's name, or `node.prefix`."""

    @classmethod
    def unit(cls, name: str) -> str:
        return cast(str, cls._extra(name)["unit"])

    @classmethod
    def scale(cls, name: str, size: float) -> float:
        """The factor from LittleDog's value of a setting to that for a robot of `size`."""
        return float(size ** cls._extra(name)["size_exponent"])

    @classmethod
    def scaled(cls, name: str, value: float, size: float) -> float:
        """LittleDog's `value` for a robot of `size`, kept within the setting's range."""
        value *= cls.scale(name, size)
        for bound in cls.model_fields[name].metadata:
            value = max(value, getattr(bound, "ge", value))
            value = min(value, getattr(bound, "le", value))
        return value

    @classmethod
    def sized(
        cls: type[SettingsT], size: float, values: Mapping[str, Any] | None = None
    ) -> SettingsT:
        """The defaults for a robot of `Robot.size`, with `values` laid over them."""
        defaults = {
            name: cls.scaled(name, field.default, size)
            for name, field in cls.model_fields.items()
            if cls.scale(name, size) != 1.0
        }
        return cls._checked({**defaults, **(values or {})}).checked_for(size)

    @classmethod
    def limits(cls, name: str, size: float = 1.0) -> tuple[float, ...]:
        """The ends of a setting's range for a robot of `size`, as far as it has any."""
        if safe := cls._extra(name)["safe"]:
            return tuple(cls.scaled(name, end, size) for end in safe)
        bounds = cls.model_fields[name].metadata
        return tuple(bound.ge if hasattr(bound, "ge") else bound.le for bound in bounds)

    def checked_for(self: SettingsT, size: float) -> SettingsT:
        """Itself, unless a value is unsafe for a robot of `size`."""
        for name, value in self:
            if self._extra(name)["safe"]:
                low, high = self.limits(name, size)
                if not low <= value <= high:
                    raise InputError(
                        f"{self.section}.{name}: this robot is safe from {low:.3g} to {high:.3g}"
                        f" {self.unit(name)}, not at {value:g}"
                    )
        return self

    def changed(self: SettingsT, **values: Any) -> SettingsT:
        """A validated copy with other values."""
        return self._checked({**self.model_dump(), **values})

    @classmethod
    def _extra(cls, name: str) -> dict[str, Any]:
        return cast(dict[str, Any], cls.model_fields[name].json_schema_extra)

    @classmethod
    def _checked(cls: type[SettingsT], values: Mapping[str, Any]) -> SettingsT:
        for name, value in values.items():
            if name not in cls.model_fields:
                choices = get_close_matches(name, cls.model_fields) or list(cls.model_fields)
                raise InputError(
                    f"{cls.section} has no setting {name!r}; did you mean {' or '.join(choices)}?"
                )
            if isinstance(value, bool) and cls.model_fields[name].annotation in NUMBERS:
                raise InputError(f"{cls.section}.{name}: needs a number, not {value}")
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join([cls.section, *map(str, fault["loc"])])
            got = f", not {fault['input']!r}" if fault["loc"] else ""
            raise InputError(f"{place}: {fault['msg']}{got}") from None
