import sys

from metadata_ls.cli.main import main

sys.exit(main())
