import sys

import numpy as np
import pytest
from PIL import Image, ImageOps

from tests.media.clips import scene, write_video
from vilod.core.errors import ImageError
from vilod.media import video
from vilod.media.video import distinct, read_frames


def times(frames):
    return [frame.seconds for frame in frames]


@pytest.mark.parametrize("name", ["a.mp4", "a.MOV", "a.mkv", "한글 #1 100%d: x.mp4"])
def test_frames_come_at_the_interval(tmp_path, name):
    path = write_video(tmp_path / name, [scene(n) for n in range(25)])
    assert times(read_frames(path, 1)) == [0, 1, 2]
    assert times(read_frames(path, 0.7)) == [0, 0.7, 1.4, 2.1]
    assert len(list(read_frames(path))) == 25


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("rotation", [0, 90, 180, -90])
def test_frames_are_upright(tmp_path, rotation, mirrored):
    path = write_video(tmp_path / "a.mov", [scene(0)], rotation=rotation, mirrored=mirrored)
    expected = scene(0).rotate(rotation, expand=True)
    expected = ImageOps.mirror(expected) if mirrored else expected
    (frame,) = read_frames(path)
    assert frame.image.size == expected.size
    assert np.abs(np.asarray(frame.image, int) - expected).mean() < 6


def test_noise_is_no_change_but_a_small_moving_object_is(tmp_path):
    still, rng, images = np.asarray(scene(0, (1280, 720))) // 2, np.random.default_rng(0), []
    for number in range(6):
        pixels = (still + rng.integers(20, size=still.shape)).astype(np.uint8)
        if number >= 3:
            pixels[300:310, 100 * number : 100 * number + 10] = 230
        images.append(Image.fromarray(pixels))
    path = write_video(tmp_path / "a.mp4", images, rate=1)
    assert times(distinct(read_frames(path))) == [0, 3, 4, 5]
    assert times(distinct(read_frames(path), change=0.05)) == [0]


def test_a_cut_off_video_gives_its_first_frames_and_then_says_so(tmp_path):
    path = write_video(tmp_path / "a.mp4", [scene(n) for n in range(60)], movflags="faststart")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    frames = read_frames(path, 1)
    assert next(frames).seconds == 0
    with pytest.raises(ImageError, match=r"cut short|damaged"):
        list(frames)


@pytest.mark.parametrize("content", [b"", b"text", b"ffconcat version 1.0\nfile good.mp4\n"])
def test_other_files_and_playlists_are_refused(tmp_path, content):
    write_video(tmp_path / "good.mp4", [scene(0)])
    (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(ImageError, match="not a video"):
        next(read_frames(tmp_path / "a.mp4"))


def test_too_many_frames_are_refused_from_the_header(tmp_path, monkeypatch):
    monkeypatch.setattr(video, "MAX_FRAMES", 5)
    with pytest.raises(ImageError, match="over 5 frames"):
        next(read_frames(write_video(tmp_path / "a.mp4", [scene(0)] * 10)))


def test_without_the_extra_the_install_command_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(ImageError, match=r"pip install '\.\[video\]'"):
        next(read_frames(tmp_path / "a.mp4"))
