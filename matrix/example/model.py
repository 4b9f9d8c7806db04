"""A shared body with a tail for each scale. Two of the three tails sit out every step."""

import torch.nn as nn
import torch.nn.functional as F

WIDTH = 16


def conv(channels_in, channels_out):
    return nn.Conv2d(channels_in, channels_out, 3, padding=1)


class MultiScaleNet(nn.Module):
    def __init__(self, scales):
        super().__init__()
        self.scales = scales
        self.head = conv(3, WIDTH)
        self.body = nn.Sequential(conv(WIDTH, WIDTH), nn.ReLU(), conv(WIDTH, WIDTH))
        self.tails = nn.ModuleList(nn.Sequential(conv(WIDTH, 3 * scale**2), nn.PixelShuffle(scale)) for scale in scales)

    def forward(self, small, idx_scale):
        features = self.head(small - 0.5)
        detail = self.tails[idx_scale](features + self.body(features))
        return F.interpolate(small, scale_factor=self.scales[idx_scale]) + detail
