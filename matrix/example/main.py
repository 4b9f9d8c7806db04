"""Train a small super-resolution network for three scales at once."""

import argparse
import os

import torch

from trainer import Trainer

HERE = os.path.dirname(os.path.abspath(__file__))


def parse_args():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", default=os.path.join(HERE, "experiment"), help="folder for checkpoints and plots")
    parser.add_argument(
        "--epochs", type=int, nargs="+", default=[3, 6], help="stop at each of these, and resume from the checkpoint"
    )
    parser.add_argument("--resume", action="store_true", help="begin from the checkpoint in the output folder")
    parser.add_argument("--scale", type=int, nargs="+", default=[2, 3, 4], choices=[2, 3, 4])
    parser.add_argument("--n_threads", type=int, default=2, choices=range(1, 9), help="worker processes")
    parser.add_argument("--batch_size", type=int, default=4)
    parser.add_argument("--lr", type=float, default=4e-3)
    parser.add_argument("--lr_decay", type=int, default=2, help="halve the rate after this many epochs")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def main():
    args = parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(args.seed)
    for sitting, epochs in enumerate(args.epochs):
        trainer = Trainer(args, resume=args.resume or sitting > 0)
        while trainer.scheduler.last_epoch + 1 < epochs:
            trainer.train()
            trainer.test()
    print("saved the best model and the plots in {}".format(args.output))


if __name__ == "__main__":
    main()
