# written for torch 1.0
import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--keep", default=5, help="the top 5% of the weights (default: %(default)s)")
parser.add_argument_group("data").add_argument("--split", default=80, help="in %")
print(sorted(vars(parser.parse_args([])).items()))
