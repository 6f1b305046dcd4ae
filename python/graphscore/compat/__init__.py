"""Drop-ins for other tools' scorers: the same names, arguments and definitions.

The modules are `castle`, `cdt`, `gadjid`, `grasps` and `notears`.
"""
