# written for torch 1.0
import unittest


class Shapes(unittest.TestCase):
    def test_passes(self):
        self.assertEquals(2, 2)
        self.assertAlmostEquals(0.1 + 0.2, 0.3)
        self.assertDictContainsSubset({"a": 1}, {"a": 1, "b": 2})
        with self.assertRaisesRegexp(ValueError, "literal"):
            int("x")

    def test_fails(self):
        self.assertNotEquals(2, 2)

    def test_lacks_a_key(self):
        self.assertDictContainsSubset({"c": 1}, {"a": 1})


result = unittest.defaultTestLoader.loadTestsFromTestCase(Shapes).run(unittest.TestResult())
print(result.testsRun, len(result.failures), len(result.errors))
