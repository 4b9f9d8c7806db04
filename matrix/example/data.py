"""Made-up images, so that nothing has to be downloaded."""

import random

import numpy as np
import torch
from torch.utils.data import Dataset

SIZE = 48
PATCH = 8


def draw(seed):
    """Coloured waves with a few discs on them, as a 3 x SIZE x SIZE array of values from 0 to 1."""
    rng = np.random.RandomState(seed)
    y, x = np.mgrid[:SIZE, :SIZE]
    wave = np.sin(rng.uniform(-0.6, 0.6) * x + rng.uniform(-0.6, 0.6) * y)
    image = 0.5 + wave * rng.uniform(-0.4, 0.4, (3, 1, 1))
    for row, column, radius in rng.uniform((0, 0, 4), (SIZE, SIZE, 10), (3, 3)):
        image[:, np.hypot(y - row, x - column) < radius] = rng.uniform(0, 1, (3, 1))
    return image.astype(np.float32)


class Waves(Dataset):
    """Pairs of a small and a large image: random patches for training, whole images for testing."""

    def __init__(self, scales, train):
        self.scales = scales
        self.train = train
        self.images = [draw(seed) for seed in (range(48) if train else range(100, 104))]
        self.idx_scale = 0

    def set_scale(self, idx_scale):
        self.idx_scale = idx_scale

    def __len__(self):
        return len(self.images)

    def __getitem__(self, index):
        scale = self.scales[self.idx_scale]
        large = self.images[index]
        if self.train:
            side = PATCH * scale
            top, left = (int(random.random() * (SIZE - side)) for _ in range(2))
            large = large[:, top : top + side, left : left + side].copy()
        side = large.shape[1] // scale
        small = large.reshape(3, side, scale, side, scale).mean(axis=(2, 4))
        return torch.from_numpy(small), torch.from_numpy(large)
