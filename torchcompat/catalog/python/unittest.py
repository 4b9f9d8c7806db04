"""The removed aliases of unittest's assertions."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import MissingAttribute

_ALIASES = {
    "assertEqual": "assertEquals failUnlessEqual",
    "assertNotEqual": "assertNotEquals failIfEqual",
    "assertAlmostEqual": "assertAlmostEquals failUnlessAlmostEqual",
    "assertNotAlmostEqual": "assertNotAlmostEquals failIfAlmostEqual",
    "assertTrue": "assert_ failUnless",
    "assertFalse": "failIf",
    "assertRaises": "failUnlessRaises",
    "assertRaisesRegex": "assertRaisesRegexp",
    "assertRegex": "assertRegexpMatches",
    "assertNotRegex": "assertNotRegexpMatches",
}

RECORDS = (
    Break(
        id="unittest-aliases",
        kind=Kind.LOUD,
        since="3.12",
        summary="`assertEquals`, `assertRaisesRegexp` and the like are gone",
        explanation="They were second names. `assertDictContainsSubset` went with them, and has no successor.",
        before="self.assertEquals(len(batch), 4)",
        after="self.assertEqual(len(batch), 4)",
        rules=(
            *(
                MissingAttribute(f"unittest.TestCase.{old}", ":alias", given=(new,), when=_conditions.is_called)
                for new, names in _ALIASES.items()
                for old in names.split()
            ),
            MissingAttribute(
                "unittest.TestCase.assertDictContainsSubset", ":contains_subset", when=_conditions.is_called
            ),
        ),
        errors=(rf"has no attribute '({'|'.join(' '.join(_ALIASES.values()).split())}|assertDictContainsSubset)'",),
    ),
)
