import os
import sys

lazy from generator.commands.cli import main

# `-m` puts the working directory first, where a user's `copy.py` would replace the standard module.
# In a clone of opmap, subprocesses need that entry to find this package.
if sys.path[0] == os.getcwd() != os.path.dirname(os.path.dirname(__file__)):
    del sys.path[0]

sys.exit(main())
