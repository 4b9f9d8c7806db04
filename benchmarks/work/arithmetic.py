"""Plain Python, as data sets and metrics are written."""


class Box:
    def __init__(self):
        self.left, self.right, self.total = 1.5, 4.0, 0.0


def provable():
    total = 0
    for i in range(100_000):
        total += i * 2 / 3 - i // 7


def variables(numbers=range(100_000)):
    total = 0
    for i in numbers:
        total += i * 2 / 3 - i // 7


def items(rows=((5, 9),) * 100_000):
    total = 0
    for row in rows:
        total += row[0] * 2 / 3 - row[1] // 7


def attributes():
    for box in [Box()] * 100_000:
        box.total += (box.right - box.left) * box.right / 2


def calls(numbers=range(50_000)):
    total = 0
    for i in numbers:
        total += abs(i) * min(i, 3) - max(i, 5) / 2


def edit_distance(first="kitten" * 100, second="sitting" * 100):
    table = [[i + j for j in range(len(second) + 1)] for i in range(len(first) + 1)]
    for i in range(1, len(first) + 1):
        for j in range(1, len(second) + 1):
            cost = 0 if first[i - 1] == second[j - 1] else 1
            table[i][j] = min(table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + cost)


def _append(whole, parts):
    for part in parts:
        whole += part


def text():
    for _ in range(20):
        _append("", ["word "] * 8_000)


def ten_times_the_text():
    for _ in range(2):
        _append("", ["word "] * 80_000)


def lists():
    for _ in range(2):
        _append([], [[1]] * 80_000)


def list_methods():
    box = Box()
    for _ in range(2):
        rows, box.rows = [], []
        for row in range(40_000):
            rows.append(row)
            box.rows.append(row)


def byte_strings():
    for _ in range(2):
        _append(b"", [b"word "] * 8_000)
