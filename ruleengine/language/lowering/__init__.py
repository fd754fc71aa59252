"""Type-checks syntax and lowers it to the IR, with one module for each construct.

`visitor` dispatches on the type of node. The other modules never import it: to lower a part, they
call back through `Body`.
"""
