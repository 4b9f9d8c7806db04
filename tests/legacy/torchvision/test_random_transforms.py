import random

from PIL import Image

from torchcompat.legacy.torchvision.random_transforms import choose_turned_crop


def test_a_crop_of_torchvision_0_2_2_stays_within_its_ratio():
    random.seed(1)
    crops = [choose_turned_crop(None, Image.new("RGB", (17, 12)), (0.3, 0.5), (0.5, 0.7)) for _ in range(4)]
    assert crops == [(1, 1, 10, 7), (0, 1, 12, 7), (0, 7, 11, 7), (0, 5, 10, 7)]  # recorded on 0.2.2
