# written for torch 1.0
import ast


class Numbers(ast.NodeVisitor):
    def visit_Num(self, node):
        print("number", node.n)


tree = ast.parse("[1, 2.5, 'a', True, None, b'b', ...]", mode="eval")
Numbers().visit(tree)
for kind in (ast.Num, ast.Str, ast.NameConstant, ast.Bytes, ast.Ellipsis):
    print([int(isinstance(node, kind)) for node in tree.body.elts])
print(tree.body.elts[2].s, ast.literal_eval(ast.Num(n=3)), ast.literal_eval(ast.Str("b")))
