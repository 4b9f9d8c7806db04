"""What the old JPEG library costs: `python -m benchmarks.jpeg PHOTOGRAPH`. It needs jpeglib."""

import io
import sys
import time

from PIL import Image, JpegImagePlugin

from torchcompat.legacy import jpeg


def least_time(task):
    times = []
    for _ in range(50):
        start = time.process_time()
        task()
        times.append(time.process_time() - start)
    return min(times)


def main(path):
    photograph, file = Image.open(path).convert("RGB").resize((500, 375)), io.BytesIO()  # ImageNet's usual size
    photograph.save(file, "JPEG", quality=92)
    tasks = {
        "decode": lambda: Image.open(file).convert("RGB"),
        "decode and resize": lambda: Image.open(file).convert("RGB").resize((224, 224), Image.BILINEAR),
        "encode": lambda: photograph.save(io.BytesIO(), "JPEG"),
    }
    todays = {name: least_time(task) for name, task in tasks.items()}
    jpeg.install(JpegImagePlugin)
    for name, task in tasks.items():
        print(f"{name}: {least_time(task) / todays[name]:.1f} times as long")


if __name__ == "__main__":
    main(sys.argv[1])
