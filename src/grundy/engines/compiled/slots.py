"""What Python and a kernel share: one array of 64-bit integers, and the codes that come back."""

from grundy.engines.box import FIRST

UNKNOWN, OPEN = 0, 1
"""The marks below `FIRST`. An open position is on the path being searched."""
NARROW_TOP = FIRST + 31
"""The largest mark of a narrow kernel, which collects the options' marks in one machine word."""
SCORE_TOP = 2**62
"""The largest mark of a score."""

# Addresses
TABLE, STACK, SEEN, COUNTS, KEPT, CONSTANTS = range(6)
# The table: bytes a mark, a mask of that many bytes, and the largest mark that it may hold
WIDTH, MASK, TOP = range(6, 9)
# `SEEN[mark] == STAMP` says that an option of the current position has that mark
STAMP, SEEN_SIZE = range(9, 11)
# The stack of cells: its height and size, the cells settled from it, and how many may be
DEPTH, CAPACITY, DESCENDED, PATIENCE = range(11, 15)
# Steps until the kernel returns to Python
FUEL = 15
# The sweep: points to go, the cursor's cell, the running sum, and its mode
LEFT, CELL, SUM, MODE = range(16, 20)
# A hash table: its last slot, the shift that makes a slot of a key, and the entries still allowed
LAST_SLOT, SHIFT, FREE = range(20, 23)
# The address and the size of an earlier hash table, which the next call takes over
OLD, OLD_SLOTS = range(23, 25)
SCALARS = 25

SPREAD = 0x9E3779B97F4A7C15
"""2**64 over the golden ratio, for Fibonacci hashing."""

# Modes of a sweep. Speculation labels what it can, and skips every difficulty.
ASKED, SKIP_ONE, SPECULATE = range(3)

# Runs of one slot for each axis. The last four are in sweep order, innermost first.
LOW, SIZE, STRIDE, POINT, CURSOR, AXIS, BEGIN, END, STEP = range(9)
RUNS = 9

# Codes
DONE = 0
WAITING = -1
"""An option has no mark yet."""
PAUSED = -2
"""The fuel is used up."""
STUCK = -3
"""Python must look at the top of the stack, or at the cursor if the stack is empty."""
CROWDED = -4
"""The stack is full, or patience is at an end."""
OVERFLOW = -5
"""A mark is above `TOP`."""
FULL = -6
"""The hash table takes no more."""


def run(which: int, axes: int) -> int:
    """The first slot of a run."""
    return SCALARS + which * axes
