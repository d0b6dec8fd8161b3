import numpy as np
import pytest
from PIL import Image, TiffImagePlugin

from fca import InputError, LimitError
from symbols import find_images, labelled_images, load
from symbols.images import count_pages, load_page

RAMP = np.arange(240, dtype=np.uint8).reshape(12, 20)


@pytest.mark.parametrize(
    "array",
    [
        RAMP / 255,
        RAMP.astype(float),
        RAMP.astype(int),
        RAMP.astype(np.uint16) * 257,
        np.rint(RAMP * (4095 / 255)).astype(np.uint16),
        RAMP[..., None],
        np.dstack([RAMP] * 3),
        np.dstack([RAMP, np.full_like(RAMP, 255)]),
        np.asfortranarray(RAMP),
    ],
)
def test_arrays_of_any_depth_give_the_same_pixels(array):
    assert np.array_equal(load(array), RAMP)


def test_colour_is_kept_on_request(tmp_path):
    colour = np.dstack([RAMP, 255 - RAMP, RAMP // 2])
    Image.fromarray(colour).save(tmp_path / "a.png")
    assert np.array_equal(load(tmp_path / "a.png", "rgb"), colour)
    assert load(RAMP, "rgb").shape == (12, 20, 3)


def test_every_page_of_a_tiff_is_read(tmp_path):
    first, second = Image.fromarray(RAMP), Image.fromarray(RAMP.T)
    first.save(tmp_path / "a.tif", save_all=True, append_images=[second])
    assert [
        load_page(tmp_path / "a.tif", n + 1).tolist()
        for n in range(count_pages(tmp_path / "a.tif"))
    ] == [
        RAMP.tolist(),
        RAMP.T.tolist(),
    ]


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_exif_rotation_is_applied(tmp_path, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(RAMP)).save(tmp_path / f"a.{suffix}", exif=exif)
    assert np.array_equal(load(tmp_path / f"a.{suffix}"), RAMP)


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif", "bmp", "gif"])
@pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin")
@pytest.mark.parametrize("share", [0, 0.01, 0.5])
def test_a_file_cut_short_is_named(tmp_path, suffix, share):
    path = tmp_path / f"cut.{suffix}"
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 64), np.uint8)).save(path)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=f"cut.{suffix}"):
        load(path)


def test_an_image_bomb_is_refused_before_it_is_decoded(tmp_path):
    (tmp_path / "bomb.pbm").write_bytes(b"P4 60000 60000 ")
    with pytest.raises(LimitError, match=r"bomb\.pbm has over"):
        load(tmp_path / "bomb.pbm")


@pytest.mark.parametrize("array", [np.zeros(5), np.zeros((0, 4)), np.full((4, 4), np.nan), [["a"]]])
def test_what_is_no_image_is_refused(array):
    with pytest.raises(InputError):
        load(array)


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_stray_files_are_passed_over(tmp_path):
    touch(tmp_path, "a/1.PNG", "a/more/2.jpg", "e\u0301/3.tif")
    touch(tmp_path, ".DS_Store", "a/._1.png", "a/Thumbs.db", "__MACOSX/a/1.png", "notes.txt")
    (tmp_path / "a/circle").symlink_to(tmp_path / "a")
    images, labels = labelled_images(tmp_path)
    assert [image.name for image in images] == ["1.PNG", "2.jpg", "3.tif"]
    assert labels == ["a", "a", "é"]
    assert find_images(tmp_path) == images


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([], "no class folders"),
        (["1.png"], "no class folders"),
        (["a/1.png", "loose.png"], "loose.png has no class"),
        (["a/1.png", "b/notes.txt"], "b holds no images"),
    ],
)
def test_a_folder_that_is_laid_out_wrongly_is_named(tmp_path, names, message):
    touch(tmp_path, *names)
    with pytest.raises(InputError, match=message):
        labelled_images(tmp_path)


def test_a_thumbnail_is_not_a_page(tmp_path):
    with TiffImagePlugin.AppendingTiffWriter(str(tmp_path / "a.tif"), new=True) as tiff:
        for side, subfile_type in (8, 0), (4, 1), (9, 2):
            Image.new("L", (side, side)).save(tiff, "TIFF", tiffinfo={254: subfile_type})
            tiff.newFrame()
    assert count_pages(tmp_path / "a.tif") == 2
    assert load_page(tmp_path / "a.tif", 2).shape == (9, 9)
