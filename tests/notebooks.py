"""Notebooks as Jupyter saves them."""

import json


def notebook(*cells, **changes):
    """Each cell is code, unless it begins with "# Text"."""
    made = [
        {"cell_type": "markdown", "metadata": {}, "source": text.splitlines(True)}
        if text.startswith("# Text")
        else {
            "cell_type": "code",
            "execution_count": None,
            "metadata": {},
            "outputs": [],
            "source": text.splitlines(True),
        }
        for text in cells
    ]
    whole = {"cells": made, "metadata": {}, "nbformat": 4, "nbformat_minor": 2, **changes}
    return (json.dumps(whole, indent=1, ensure_ascii=False) + "\n").encode()
