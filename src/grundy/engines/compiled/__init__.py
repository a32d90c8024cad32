"""Tables, filled by machine code that is compiled from the typed form.

The rules become LLVM functions and not generated Python, which gives checked arithmetic and jumps.
Bare object code is cached, since Numba's own cache would cost Numba's import on every run.
"""
