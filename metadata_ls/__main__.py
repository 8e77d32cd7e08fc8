import os
import sys

# "python -m" puts the current folder first on the path, where a workspace's own json.py or
# pygls.py would be imported in place of the real one.
if sys.path and sys.path[0] in ("", os.getcwd()):
    del sys.path[0]

from metadata_ls.cli.main import main

sys.exit(main())
