from __future__ import division


def half(n):
    return n / 2
