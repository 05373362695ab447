"""`python -m genie`, which is also how `accelerate launch -m genie` starts it."""

import sys

from genie.cli import main

if __name__ == "__main__":
    sys.exit(main())
