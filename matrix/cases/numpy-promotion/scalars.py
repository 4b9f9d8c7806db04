# written for torch 1.7
import numpy as np

image = np.array([0.1, 0.5], dtype=np.float32)
pixels = np.array([200, 100, 7], dtype=np.uint8)
noisy = image + np.sqrt(2)
print(noisy.dtype, (np.float64(2) * image).dtype, (image / np.int64(3)).dtype, (image ** np.array(2.0)).dtype)
print((pixels + np.int64(100)).tolist(), (pixels * np.int64(300)).dtype, (image * 1e40).dtype, (image * 100000).dtype)
total = 0
for pixel in pixels:
    total += pixel
print(total, pixels[0] + 100, pixels[2] - 10, (image[0] * 2).dtype, (1.0 - image[0]).dtype)
print(image[0] == 0.1, image[0] > 0.1, (image > np.float64(0.1)).tolist())
low, high = np.float64(0.2), np.float64(0.4)
print(np.maximum(image, low).dtype, np.clip(image, low, high).dtype, image.clip(max=high).dtype)
print(np.where(image > 0.2, image, low).dtype, np.where(pixels > 7, pixels, -1).tolist(), np.maximum.accumulate(pixels))

# These are as they always were.
print(
    (image * 2).dtype, (image + np.ones(2)).dtype, (pixels + 100).tolist(), (pixels / 255).dtype, (pixels * 0.5).dtype
)
print(pixels[0] * "", np.float32(2) * np.float32(3), (image * [1, 2]).dtype, np.add(image, low, dtype="d").dtype)
