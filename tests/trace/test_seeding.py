import json
from importlib.util import find_spec
from textwrap import dedent

import pytest

DRAWS = """
import json, multiprocessing, os, random, sys
import numpy, torch
from torch.utils.data import DataLoader

def draw():
    return [random.random(), float(numpy.random.rand()), torch.rand(1, dtype=torch.float64).item()]

AT_IMPORT = draw()

class Draws:
    def __len__(self):
        return 4
    def __getitem__(self, index):
        return draw()

def epochs(loader):
    return [value for _ in range(2) for batch in loader for value in batch[0]]
"""


@pytest.fixture
def run(zygote, tmp_path):
    def run(source, seed=1):
        (tmp_path / "main.py").write_text(DRAWS + dedent(source))
        done = zygote.run("--written-for", "1.0", "--seed", seed, tmp_path / "main.py", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def test_the_main_process_is_as_after_three_lines_of_seeding(run):
    ours, plain = run("random.seed(1); numpy.random.seed(1); torch.manual_seed(1); print([AT_IMPORT, draw()])")
    assert ours == plain


def test_each_worker_has_its_own_stream_in_each_epoch(run):
    source = "if __name__ == '__main__': print(epochs(DataLoader(Draws(), num_workers=2, collate_fn=list)))"
    first, other_seed = run(source), run(source, seed=2)
    assert len(set(first + other_seed)) == 48
    assert run(source.replace("DataLoader", "__import__('torchcompat.dataloader').dataloader.DataLoader")) == first


def test_the_projects_own_seeding_of_workers_wins(run):
    drawn, expected = run("""
        def seed(_):
            numpy.random.seed(5)
        if __name__ == "__main__":
            loader = DataLoader(Draws(), num_workers=1, collate_fn=list, worker_init_fn=seed)
            print([epochs(loader)[1], float(numpy.random.RandomState(5).rand())])
    """)
    assert drawn == expected


def test_seeding_from_the_system_repeats_too(run):
    source = """
        def reseed(_):
            random.seed()
            numpy.random.seed()
        if __name__ == "__main__":
            values = epochs(DataLoader(Draws(), num_workers=2, collate_fn=list, worker_init_fn=reseed))
            with multiprocessing.get_context("fork" if hasattr(os, "fork") else "spawn").Pool(1) as pool:
                values.append(pool.apply(draw)[0])
            print(values + [float(getattr(numpy.random, "default_rng", lambda: numpy.random)().random())])
    """
    first = run(source)
    assert first == run(source)
    assert len(set(first)) == len(first)


@pytest.mark.skipif(not find_spec("gym"), reason="needs gym")
def test_environments_without_a_seed_repeat(run):
    source = """
        from gym.envs.classic_control import CartPoleEnv
        from gym.utils.seeding import np_random
        print([float(CartPoleEnv().np_random.uniform()) for _ in range(2)] + [np_random(7)[1]])
    """
    first = run(source)
    assert first == run(source)
    assert first[0] != first[1] and first[2] == 7


def test_workers_that_race_for_one_queue(run):
    source = """
        def loop(requests, results):
            torch.manual_seed(os.getpid())
            for index, _ in iter(requests.get, None):
                results.put((index, draw()))

        class DataLoaderIter:
            def __init__(self, workers):
                self.index_queue, self.results = multiprocessing.SimpleQueue(), multiprocessing.SimpleQueue()
                for _ in range(workers):
                    multiprocessing.Process(target=loop, args=(self.index_queue, self.results)).start()
                for request in [(index, []) for index in range(8)] + [None] * workers:
                    self.index_queue.put(request)
            def __iter__(self):
                return iter(sorted(self.results.get() for _ in range(8)))

        if __name__ == "__main__":
            print([value for _, values in DataLoaderIter(WORKERS) for value in values])
    """
    first = run(source.replace("WORKERS", "3"))
    assert first == run(source.replace("WORKERS", "1"))
    assert len(set(first)) == 24


@pytest.mark.slow
def test_every_start_method_gives_the_same_streams(run):
    source = """
        def collate(rows):
            return [rows[0] + AT_IMPORT]
        if __name__ == "__main__":
            multiprocessing.set_start_method("METHOD", force=True)
            print([value for batch in DataLoader(Draws(), num_workers=1, collate_fn=collate) for value in batch[0]])
    """
    forked, spawned, served = (run(source.replace("METHOD", method)) for method in ("fork", "spawn", "forkserver"))
    assert forked == spawned == served
