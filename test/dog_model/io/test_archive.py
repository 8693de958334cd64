import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dog_model.errors import InputError
from dog_model.io.archive import ArchiveFormat, read_arrays
from dog_model.io.files import atomic_write
from dog_model.robot import load_robot
from robots import a1, edited, littledog

FORMAT = ArchiveFormat("sample", 2, ("values",))


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    file = tmp_path_factory.mktemp("archive") / "stored.npz"
    FORMAT.write(file, littledog(), {"values": np.arange(50.0)}, note="kept")
    return file


def test_round_trip(stored):
    header, arrays = FORMAT.read(stored, littledog())
    assert (header["note"], header["format_version"], arrays["values"].sum()) == ("kept", 2, 1225)


@pytest.mark.parametrize(
    ("reader", "robot", "reason"),
    [
        (ArchiveFormat("sample", 1, ()), littledog, "version 2 is newer"),
        (ArchiveFormat("policy", 2, ()), littledog, "holds a sample, not a policy"),
        (ArchiveFormat("sample", 2, ("other",)), littledog, "lacks other"),
        (FORMAT, a1, "made for the robot littledog"),
    ],
)
def test_mismatches_are_refused(stored, reader, robot, reason):
    with pytest.raises(InputError, match=reason):
        reader.read(stored, robot())


@given(share=st.floats(0, 0.999), byte=st.none() | st.integers(0, 255))
def test_damage_is_refused_or_harmless(stored, share, byte):
    content, damaged = stored.read_bytes(), stored.with_name("damaged.npz")
    place = int(share * len(content))
    rest = b"" if byte is None else bytes([byte]) + content[place + 1 :]
    damaged.write_bytes(content[:place] + rest)
    try:
        values = FORMAT.read(damaged, littledog())[1]["values"]
    except InputError:
        return
    assert values.tolist() == list(range(50))


def test_pickles_and_bombs_are_refused(tmp_path):
    np.savez(tmp_path / "pickle.npz", values=np.array([{}]))
    with pytest.raises(InputError, match="pickle"):
        read_arrays(tmp_path / "pickle.npz")
    np.savez_compressed(tmp_path / "bomb.npz", values=np.zeros(10**6))
    with pytest.raises(InputError, match="unpacks to more"):
        read_arrays(tmp_path / "bomb.npz", max_bytes=10**6)


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    def interrupted():
        with atomic_write(tmp_path / "file") as stream:
            stream.write(b"new")
            raise KeyboardInterrupt

    (tmp_path / "file").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_robot_whose_figures_round_the_other_way_is_the_same_robot(tmp_path):
    def with_mass(mass):
        return load_robot(
            edited(tmp_path, lambda root: root.find("link/inertial/mass").set("value", mass))
        )

    below, above = with_mass("1.8000049999999"), with_mass("1.8000050000001")
    FORMAT.write(tmp_path / "a.npz", below, {"values": np.ones(1)})
    assert below.fingerprint != above.fingerprint
    assert FORMAT.read(tmp_path / "a.npz", above)[1]["values"] == 1
