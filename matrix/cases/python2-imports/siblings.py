# written for torch 1.0
import code

import nets
import nets.absolute

print([nets.layers.__name__, nets.WIDTH, nets.parts.head.__name__, nets.code.__name__])
print([nets.absolute.code is code, nets.layers.os.__name__])
