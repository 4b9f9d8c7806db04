# written for torch 1.0
import fractions

for a, b in ((12, 18), (12, -18), (-12, 18), (-4, 0), (0, 0), (7.5, 5.0), (fractions.Fraction(1, 2), 3)):
    print(fractions.gcd(a, b))
