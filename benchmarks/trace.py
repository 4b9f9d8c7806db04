"""What `--trace` adds to a training step, and how long `diff` takes. Run as ``python benchmarks/trace.py``."""

import os
import subprocess
import sys
import tempfile
import time

NETWORKS = {"small": (8, 2, 300), "wide": (128, 8, 12)}  # channels, layers, steps


def train():
    import torch

    torch.set_num_threads(1)
    for name, (channels, layers, steps) in NETWORKS.items():
        network = torch.nn.Sequential(*(torch.nn.Conv2d(channels, channels, 3, padding=1) for _ in range(layers)))
        optimizer = torch.optim.Adam(network.parameters())
        images = [torch.rand(channels, 24, 24)] * 8 * steps
        ticks = [time.process_time()]
        for batch in torch.utils.data.DataLoader(images, batch_size=8):
            optimizer.zero_grad()
            network(batch).abs().mean().backward()
            optimizer.step()
            ticks.append(time.process_time())
        median = sorted(after - before for before, after in zip(ticks, ticks[1:]))[steps // 2]
        size = sum(parameter.numel() for parameter in network.parameters())
        print(f"  {name}, {size} parameters: {median * 1000:.1f} ms of CPU a step", flush=True)


def main():
    command = [sys.executable, "-m", "torchcompat"]
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "run.jsonl")
        for flags in ([], ["--trace", path]):
            print("traced:" if flags else "not traced:", flush=True)
            subprocess.run([*command, "run", "--quiet", "--written-for", "1.0", *flags, __file__, "train"], check=True)
        steps = sum(steps for _, _, steps in NETWORKS.values())
        began = time.perf_counter()
        subprocess.run([*command, "diff", path, path], check=True, stdout=subprocess.DEVNULL)
        print(
            f"{os.path.getsize(path) // steps} bytes a step; diff of {steps} steps: {time.perf_counter() - began:.2f} s"
        )


if __name__ == "__main__":
    train() if sys.argv[1:] == ["train"] else main()
