import pytest

from dog_model.errors import InputError
from dog_model.settings import Settings, setting


class Stride(Settings):
    section = "stride"
    length: float = setting(0.1, "m", "Length.", 0.0, 1.0, scaled=True)
    period: float = setting(0.5, "s", "Period.", 0.1, 2.0, scaled=True)
    duty: float = setting(0.6, "", "Duty.", 0.5, 1.0)


def test_defaults_follow_dynamic_similarity_and_given_values_do_not():
    assert Stride.sized(4).model_dump() == {"length": 0.4, "period": 1.0, "duty": 0.6}
    assert Stride.sized(4, {"length": "0.2"}).length == 0.2


def test_a_scaled_default_stays_within_its_range():
    assert Stride.sized(100).length == 1.0


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"lenght": 1}, "no setting 'lenght'; did you mean length"),
        ({"duty": 0.1}, "stride.duty: .* 0.5, not 0.1"),
        ({"period": float("nan")}, "stride.period: .*finite"),
        ({"period": True}, "stride.period: .*number"),
    ],
)
def test_bad_values_are_named(values, message):
    with pytest.raises(InputError, match=message):
        Stride().changed(**values)
