"""The training loop. The scheduler steps as an epoch begins, and is the only epoch counter."""

import math
import os

import torch
import torch.nn.functional as F
import torch.optim.lr_scheduler as lrs
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from data import Waves
from loader import ScaleLoader
from model import MultiScaleNet


class Trainer:
    def __init__(self, args, resume):
        self.args = args
        self.loader = ScaleLoader(Waves(args.scale, True), args.batch_size, shuffle=True, num_workers=args.n_threads)
        self.test_set = Waves(args.scale, False)
        self.model = MultiScaleNet(args.scale)
        self.optimizer = torch.optim.Adam(self.model.parameters(), lr=args.lr)
        self.scheduler = lrs.StepLR(self.optimizer, step_size=args.lr_decay, gamma=0.5)
        self.log = {"loss": [], "psnr": []}
        os.makedirs(args.output, exist_ok=True)
        if resume:
            self.resume()

    def path(self, name):
        return os.path.join(self.args.output, name)

    def resume(self):
        saved = torch.load(self.path("checkpoint.pt"))
        self.model.load_state_dict(saved["model"])
        self.optimizer.load_state_dict(saved["optimizer"])
        self.log = saved["log"]
        for _ in self.log["loss"]:
            self.scheduler.step()
        print("resuming after epoch {}".format(self.scheduler.last_epoch + 1))

    def train(self):
        self.scheduler.step()
        losses = []
        for small, large, idx_scale in self.loader:
            self.optimizer.zero_grad()
            loss = F.mse_loss(self.model(small, idx_scale), large)
            loss.backward()
            self.optimizer.step()
            losses.append(loss.item())
        self.log["loss"].append([sum(losses) / len(losses)])

    def test(self):
        epoch = self.scheduler.last_epoch + 1
        scores = [self.psnr(idx_scale) for idx_scale in range(len(self.args.scale))]
        self.log["psnr"].append(scores)
        totals = [sum(row) for row in self.log["psnr"]]
        is_best = totals.index(max(totals)) + 1 == epoch
        print(
            "epoch {}  rate {:.2e}  loss {:.5f}  PSNR {}{}".format(
                epoch,
                self.scheduler.get_lr()[0],
                self.log["loss"][-1][0],
                " ".join("{:.3f}".format(score) for score in scores),
                "  best" if is_best else "",
            )
        )
        state = {"model": self.model.state_dict(), "optimizer": self.optimizer.state_dict(), "log": self.log}
        torch.save(state, self.path("checkpoint.pt"))
        if is_best:
            torch.save(state["model"], self.path("model_best.pt"))
        self.plot(epoch, "loss", "mean squared error", ["training"])
        self.plot(epoch, "psnr", "PSNR (dB)", ["x{}".format(scale) for scale in self.args.scale])

    def psnr(self, idx_scale):
        self.test_set.set_scale(idx_scale)
        small, large = (torch.stack(images) for images in zip(*self.test_set))
        with torch.no_grad():
            return -10 * math.log10(F.mse_loss(self.model(small, idx_scale).clamp(0, 1), large).item())

    def plot(self, epoch, name, unit, labels):
        figure = Figure(figsize=(5, 3.5))
        axes = figure.add_axes((0.17, 0.14, 0.8, 0.82), xlabel="epoch", ylabel=unit)
        axis = list(range(1, epoch + 1))
        for label, values in zip(labels, zip(*self.log[name])):
            axes.plot(axis, values, marker="o", label=label)
        axes.set_xticks(axis)
        axes.legend()
        FigureCanvasAgg(figure).print_png(self.path(name + ".png"))
