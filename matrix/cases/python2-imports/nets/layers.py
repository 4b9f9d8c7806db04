import os

WIDTH = 4
