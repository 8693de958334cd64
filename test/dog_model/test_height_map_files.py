import io
import struct
import warnings
import zipfile
import zlib
from contextlib import suppress

import numpy as np
import pytest
import rasterio
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from capped import capped_answers
from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.height_map_files import grid_file, read_height_map, write_height_map

X, Y = np.array([1.0, 1.1, 1.2, 1.3]), np.array([-0.4, -0.2, 0.0])
Z = np.array([[0.0, 0.01, 0.05, 0.02], [0.03, np.nan, 0.0, 0.11], [0.2, 0.04, 0.255, 0.07]])
PLACE = "resolution: 0.1\nresolution_y: 0.2\norigin: [1, -0.4]\n"


def csv(rows, separator=",", mark="."):
    return "".join(separator.join(map(str, row)).replace(".", mark) + "\n" for row in rows)


def saved(save, *arguments, **keywords):
    save(stream := io.BytesIO(), *arguments, **keywords)
    return stream.getvalue()


def png(pixels, **options):
    return saved(Image.fromarray(pixels[::-1]).save, "PNG", **options)


def raster(driver, bands, **options):
    count, height, width = bands.shape
    with warnings.catch_warnings(), rasterio.MemoryFile() as memory:
        warnings.simplefilter("ignore")
        with memory.open(driver, width, height, count, dtype=bands.dtype, **options) as image:
            image.write(bands[:, ::-1])
        return memory.read()


AFFINE = rasterio.Affine(0.1, 0, 0.95, 0, -0.2, 0.1)
ESRI = "NCOLS 4\nnrows 3\nxllcenter 1\nyllcenter -0.4\ndx 0.1\ndy 0.2\nNODATA_value -9999\n"
ESRI += csv(Z[::-1], " ").replace("nan", "-9999")
GREY = np.nan_to_num(Z * 1000, nan=1).round().astype(np.uint8)
WITH_AXES = [["", *X], *([y, *row] for y, row in zip(Y, Z, strict=True))]
LISTED = [(x, y, Z[j, i]) for i, x in enumerate(X) for j, y in enumerate(Y) if i != 1 or j != 1]
SOUND = {
    "plain.npz": (saved(np.savez, x=X, y=Y, Z=Z), None),
    "descending.npz": (saved(np.savez, X=X[::-1], Y=Y[::-1], z=Z[::-1, ::-1]), None),
    "meshgrid.npz": (saved(np.savez, x=X + 0 * Y[:, None], y=Y[:, None] + 0 * X, Z=Z), None),
    "ndgrid.npz": (saved(np.savez, x=X[:, None] + 0 * Y, y=Y + 0 * X[:, None], Z=Z.T), None),
    "bare.npz": (saved(np.savez, Z=Z), PLACE),
    "plain.MAT": (saved(scipy.io.savemat, {"x": X, "y": Y[:, None], "Z": Z}), None),
    "grey8.png": (png(GREY), PLACE + "max_height: 0.255\nunknown: 1"),
    "grey16.png": (png(GREY * np.uint16(257), transparency=257), PLACE + "max_height: 0,255"),
    "alpha.png": (
        png(np.dstack([GREY] * 3 + [(GREY != 1) * np.uint8(255)])),
        PLACE + "Max_Height: .255",
    ),
    "tinted.png": (png(np.dstack([GREY, GREY, GREY | 1])), PLACE + "max_height: .255\nunknown: 1"),
    "rgb16.png": (
        raster("PNG", np.array([GREY * np.uint16(200)] * 3)),
        PLACE + f"max_height: {65535 / 200_000}\nunknown: 200",
    ),
    "bare.npy": (saved(np.save, Z), PLACE),
    "placed.tif": (raster("GTiff", Z[None], transform=AFFINE, compress="lzw"), None),
    "float.tiff": (saved(Image.fromarray(Z[::-1].astype("f4")).save, "TIFF"), PLACE),
    "grey.tif": (raster("GTiff", GREY[None], nodata=1), PLACE + "max_height: 0.255"),
    "esri.asc": (ESRI, None),
    "esri.txt": ("\ufeff" + ESRI.replace("\n", "\r\n"), None),
    "commas.csv": (csv(Z).replace("\n", ",\n", 2), PLACE),
    "points.txt": (csv(LISTED, " "), None),
    "coloured.xyz": (csv([(*point, 255, 0, 0) for point in LISTED], " "), None),
    "bare.csv": (csv(Z), PLACE),
    "gaps.csv": (csv(Z).replace("nan", "").replace("\n", ",\r\n"), PLACE),
    "german.csv": ("Board 7 of May;;;\n;;;\n" + csv(Z, ";", ","), PLACE),
    "picture.txt": (csv(1000 * Z[::-1], " "), PLACE + "first_row: max_y\nheight_unit: MM"),
    "axes.csv": (csv(WITH_AXES), None),
    "corner.tsv": ("y\\x" + csv(WITH_AXES, "\t"), None),
    "listed.csv": ("X,Y,height_m\n" + csv(LISTED), None),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("maps")

    def read(name, content, description=None):
        file = folder / name
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        file.with_suffix(".yaml").unlink(missing_ok=True)
        if description:
            file.with_suffix(".yaml").write_text(description)
        return read_height_map(file)

    return read


def assert_lopsided(terrain):
    assert terrain.heights == pytest.approx(Z, nan_ok=True)
    assert (terrain.x, terrain.y) == (pytest.approx(X), pytest.approx(Y))


@pytest.mark.parametrize("name", SOUND)
def test_every_format_gives_the_same_lopsided_map(read, name):
    assert_lopsided(read(name, *SOUND[name]))


def test_a_description_can_name_its_grid(tmp_path):
    (tmp_path / "grid.csv").write_text(csv(Z))
    (tmp_path / "map.yaml").write_text(PLACE + "image: grid.csv")
    assert_lopsided(read_height_map(tmp_path / "map.yaml"))
    assert (
        grid_file(tmp_path / "map.yaml")
        == grid_file(tmp_path / "grid.csv")
        == tmp_path / "grid.csv"
    )


def test_a_written_map_is_read_back_far_from_the_origin(tmp_path):
    write_height_map(tmp_path / "map.npz", HeightMap(Z, (5e5, 5.4e6), (0.004, 0.005)))
    terrain = read_height_map(tmp_path / "map.npz")
    assert np.array_equal(terrain.heights, Z, equal_nan=True)
    assert (terrain.origin, terrain.cell) == ((5e5, 5.4e6), pytest.approx((0.004, 0.005)))


def test_an_unknown_corner_is_not_taken_for_a_sign_of_axes(read):
    terrain = read("slope.csv", "nan,.1,.2\n.1,.2,.3\n.2,.3,.4\n", PLACE)
    assert terrain.heights.shape == (3, 3)


REFUSED = [
    ("a.png", png(GREY), None, "write a.yaml beside it.*max_height"),
    ("a.png", png(GREY), PLACE, "needs `max_height`"),
    ("a.png", png(GREY), "resolutoin: 1", "did you mean resolution"),
    ("a.png", png(GREY), PLACE + "image: b.png", "describes b.png"),
    ("a.png", png(np.dstack([GREY, GREY, 0 * GREY])), PLACE, "in colour"),
    ("a.png", png(GREY)[:50], PLACE, "truncated"),
    ("a.csv", csv(Z), None, "no scale"),
    ("a.csv", csv(Z), "resolution: 1\norigin: [0, 0, 1.57]", "origin"),
    ("a.csv", csv(WITH_AXES), PLACE, "may be axes"),
    ("a.csv", "0,0,0\n0,0\n", PLACE, "line 2 has 2 cells, but line 1 has 3"),
    ("a.csv", "nan,nan\nnan,nan\n", PLACE, "every cell"),
    ("a.csv", "0,0\n,\n0,0\n", PLACE, "line 2 is empty, or all unknown"),
    ("a.csv", "0,0,0,05\n0,0,0,02\n", PLACE, "whole numbers"),
    ("a.csv", "# heights in cm\n" + csv(Z), PLACE, "a comment says"),
    ("a.csv", "0,1,2,3\n" + csv(Z), PLACE, "numbers of the cells"),
    ("a.csv", ",0,1,2\n0,0,0,0\n1,0,0,0\n", None, "numbers the columns"),
    ("a.csv", "x,y,z\n0,0,0\n0,0,1\n", None, "more than one height"),
    ("a.npz", saved(np.savez, x=X, y=Y, Z=Z.T), None, "rows must follow"),
    ("a.npz", saved(np.savez, x=X**8, y=Y, Z=Z), None, "x is not evenly spaced"),
    ("a.npz", saved(np.savez, heights=Z), None, "expected the arrays x, y and Z"),
    ("a.npz", saved(np.savez, x=X, y=Y, Z=Z.astype(object)), None, "not an .npz file of arrays"),
    ("a.npz", saved(np.savez, x=X, y=Y, Z=Z, format_version=2), None, "newer"),
    ("a.mat", b"MATLAB 7.3".ljust(124) + b"\0\2IM" + bytes(400), None, "save it with -v7"),
    ("a.mat", saved(scipy.io.savemat, {"Z": {"a": 1}}), None, "is a struct"),
    ("a.jpg", b"", None, "ends in .npz"),
    ("a.csv", png(GREY), None, "is a binary file"),
    ("a.npy", saved(np.save, Z.astype(object)), PLACE, "not an .npy file of numbers"),
    ("a.tif", b"II*\0", None, "truncated, or not a TIFF"),
    ("a.tif", raster("GTiff", Z[None], crs="EPSG:4326", transform=AFFINE), None, "in degrees"),
    ("a.tif", raster("GTiff", Z[None], crs="EPSG:2227", transform=AFFINE), None, "foot"),
    ("a.asc", ESRI.replace("0.11", "O.11"), None, "line 9 is not all numbers"),
    ("a.asc", ESRI + "0 0 0 0\n", None, "16 heights, but ncols and nrows make 12"),
    ("a.txt", csv(np.random.default_rng(0).random((30, 3))), PLACE, "points or heights"),
]


@pytest.mark.parametrize(
    ("name", "content", "description", "message"), REFUSED, ids=[c[3] for c in REFUSED]
)
def test_an_ambiguous_or_damaged_map_is_refused_by_name(read, name, content, description, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read(name, content, description)


def test_a_mat_file_that_crashes_its_decoder_is_refused(read):
    content = bytearray(saved(scipy.io.savemat, {"Z": Z}))
    content[176] = 222  # The type of the matrix's numbers, which SciPy looks up unchecked.
    with pytest.raises(InputError, match=r"a\.mat: damaged"):
        read("a.mat", bytes(content))


@settings(max_examples=300)
@given(st.sampled_from(list(SOUND)), st.integers(0, 999), st.integers(0, 999))
def test_a_file_with_a_piece_missing_gives_a_map_or_an_input_error(read, name, start, length):
    content, description = SOUND[name]
    start %= len(content)
    with suppress(InputError):
        assert read(name, content[:start] + content[start + length :], description).heights.size > 3


def test_maps_past_the_limits_are_refused_within_caps(tmp_path):
    header = b"IHDR" + struct.pack(">IIBBBBB", 60_000, 60_000, 8, 0, 0, 0, 0)
    image = png(GREY)
    (tmp_path / "a.png").write_bytes(
        image[:12] + header + struct.pack(">I", zlib.crc32(header)) + image[33:]
    )
    zeros = np.zeros((5001, 5001), np.uint8)
    np.savez_compressed(tmp_path / "b.npz", Z=zeros)
    scipy.io.savemat(tmp_path / "c.mat", {"Z": zeros}, do_compression=True)
    (tmp_path / "d.csv").write_text(("0," * 5001 + "0\n") * 5002)
    with (
        zipfile.ZipFile(tmp_path / "e.npz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("Z.npy", "w") as member,
    ):
        member.writelines([zeros.tobytes()] * 11)
    files = sorted(tmp_path.iterdir())
    *cells, unpacked = capped_answers("dog_model.height_map_files:read_height_map", files)
    assert [answer.split("; ")[-1] for answer in cells] == ["the limit is 25000000"] * 4
    assert "limit of 250 MB" in unpacked
