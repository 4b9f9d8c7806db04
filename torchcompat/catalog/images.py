"""scipy.misc, scikit-image, Pillow and torchvision."""

RECORDS = ()
