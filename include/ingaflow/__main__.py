import sys

from ingaflow.cli.main import main

sys.exit(main())
