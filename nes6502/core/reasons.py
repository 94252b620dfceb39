"""Why a run stopped."""

DONE = 0  # it got to its cycle or its frame
JAMMED = 1
HIT = 2  # a trap sprang
CONDITION = 3
RETURNED = 4  # a call is over
LOG_FULL = 5  # the console empties it, and runs on
