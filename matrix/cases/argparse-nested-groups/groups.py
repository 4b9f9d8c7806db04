# written for torch 1.0
import argparse

parser = argparse.ArgumentParser()
parser.add_argument_group("model").add_argument_group("encoder").add_argument("--depth", type=int)
parser.add_mutually_exclusive_group().add_mutually_exclusive_group().add_argument("--fast", action="store_true")
print(sorted(vars(parser.parse_args(["--depth", "3", "--fast"])).items()))
