from typing import ClassVar, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dog_model.errors import InputError
from dog_model.io.settings_file import read_settings, write_settings
from dog_model.settings import Settings, setting


class Shared(Settings):
    section: ClassVar[str] = "/**"
    robot: str = setting("", "", "")


class Gait(Settings):
    section: ClassVar[str] = "gait"
    period: float = setting(0.3, "s", "", 0.1, 10.0)
    kind: Literal["trot", "crawl"] = setting("trot", "", "")


class Paper(Settings):
    section: ClassVar[str] = "gait.paper"
    period: float = setting(0.5, "s", "")
    frozen: bool = setting(False, "", "")
    signs: list[float] = setting([], "", "")


GROUPS = (Shared, Gait, Paper)
CLEAN = "gait:\n  ros__parameters:\n    period: 0.25\n    paper:\n      frozen: true\n"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("settings") / "params.yaml"


def read(file, text, *items):
    file.write_bytes(text.encode())
    return read_settings(GROUPS, file, items)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff# mine\n" + CLEAN.upper().replace("\n", "\r\n\r\n"),
        CLEAN.replace("0.25", "0,25"),
        CLEAN.replace("0.25", "25e-2"),
        "/**/" + CLEAN + "    use_sim_time: true\n",
        "/dog1/" + CLEAN,
        "dog1: {gait: {ros__parameters: {period: .25, paper.frozen: yes}}}",
        CLEAN + "/**: {ros__parameters: {period: 9.0}}\nidle:\n  ros__parameters:\n",
        CLEAN.replace("gait", "/**"),
    ],
)
def test_a_file_as_people_write_it_gives_the_clean_result(file, text):
    assert read(file, text) == {"gait": {"period": 0.25}, "gait.paper": {"frozen": True}}


def test_items_lie_over_the_file_and_text_stays_text(file):
    items = [
        "gait.period=1",
        "gait.kind:=Crawl",
        "gait.paper.signs=[1, -1]",
        "**.robot=[A]: #1.urdf",
    ]
    assert read(file, CLEAN, *items) == {
        "gait": {"period": 1.0, "kind": "crawl"},
        "gait.paper": {"frozen": True, "signs": [1.0, -1.0]},
        "/**": {"robot": "[A]: #1.urdf"},
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("gait", "giat"), "no node is named 'giat'; did you mean gait"),
        (CLEAN.replace("period", "perod"), "gait has no setting 'perod'; did you mean period"),
        (CLEAN.replace("ros__", "ros_"), "ros__parameters"),
        (CLEAN.replace("0.25", "fast"), "gait.period: .*not 'fast'"),
        (CLEAN.replace("0.25", "25"), "gait.period: .*less than or equal to 10"),
        (CLEAN.replace("0.25", "on"), "gait.period: .*not True"),
        (CLEAN.replace("0.25", "1,250"), "decimals or thousands"),
        (CLEAN + "    period: 1", "line 6: period is given twice"),
        (CLEAN + "    paper.frozen: false", "paper.frozen is given twice"),
        (CLEAN + "/dog2/" + CLEAN.replace("0.25", "0.5"), "gait.period is given twice"),
        (CLEAN + "    robot: a.urdf", r"belongs under /\*\*"),
        ("#" * 1_000_001, "limit of 1 MB"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_file_is_refused_by_name(file, text, message):
    with pytest.raises(InputError, match=f"params.yaml: .*{message}"):
        read(file, text)


@pytest.mark.parametrize("item", ["period=1", "gait.period", "gait.period=", "gait.paper.signs=["])
def test_a_bad_item_is_refused_by_name(item):
    with pytest.raises(InputError, match=r"^--set "):
        read_settings(GROUPS, items=[item])


@given(st.floats(allow_nan=False), st.text("ab10e-:#' é\n", max_size=8) | st.just("1e3"))
def test_written_settings_are_read_back(file, period, robot):
    values = {"/**": {"robot": robot}, "gait.paper": {"period": period, "signs": [1.0]}}
    write_settings(file, values, "Made by\na test.")
    assert read_settings(GROUPS, file) == values
