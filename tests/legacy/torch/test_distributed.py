import argparse

import pytest

from torchcompat.legacy.torch import distributed


@pytest.mark.parametrize(
    ("option", "rank", "left"), [("--local_rank", 3, []), ("--local-rank", 3, []), ("--rank", None, ["--local-rank=3"])]
)
def test_local_rank_is_respelled_only_for_a_parser_that_needs_it(option, rank, left):
    parser = argparse.ArgumentParser()
    parser.add_argument(option, type=int, dest="rank")
    options, unknown = distributed.parse_known_args(
        argparse.ArgumentParser.parse_known_args, parser, ["--local-rank=3"]
    )
    assert (options.rank, unknown) == (rank, left)
