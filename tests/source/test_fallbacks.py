import ast

import pytest

from torchcompat.source.fallbacks import has_fallback

TRY = "try:\n    from apex import amp\n"
USE = "\namp.initialize(model)"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (f"{TRY}except ImportError:\n    amp = Own(){USE}", True),
        (f"{TRY}except ImportError:\n    from own import amp{USE}", True),
        (f"{TRY}    has_apex = True\nexcept:\n    pass{USE}", True),
        (f"{TRY}except Exception:\n    print('slow')\n    mixed = False{USE}", True),
        (f"{TRY}except ImportError:\n    pass\nelse:\n    mixed = True{USE}", True),
        (f"{TRY}except ImportError:\n    amp = None\nif amp is not None:\n    amp.initialize(model)", True),
        (f"{TRY}except ImportError:\n    amp = None", True),  # other files may ask
        ("with contextlib.suppress(ImportError):\n    from apex import amp\n    mixed = True", True),
        (f"{TRY}except ImportError:\n    raise ImportError('install apex'){USE}", False),
        (f"{TRY}except ImportError:\n    sys.exit(1){USE}", False),
        (f"{TRY}except KeyError:\n    mixed = False{USE}", False),
        (f"{TRY}except ImportError:\n    pass{USE}", False),
        (f"{TRY}except:\n    print('install apex'){USE}", False),
        (f"{TRY}except ImportError:\n    amp = None\nassert amp is not None{USE}", False),
        (f"{TRY}except ImportError:\n    amp = None\nif mixed and amp is None:\n    raise RuntimeError{USE}", False),
    ],
)
def test_an_import(code, expected):
    assert has_fallback(ast.parse(code), 2, is_importer=True) == expected


@pytest.mark.parametrize(
    ("line", "error", "expected"),
    [("from fused import Norm", "Exception", True), ("main()", "ImportError", True), ("main()", "Exception", False)],
)
def test_a_line_that_leads_to_an_import(line, error, expected):
    tree = ast.parse(f"try:\n    {line}\nexcept {error}:\n    Norm = Own")
    assert has_fallback(tree, 2, is_importer=False) == expected
