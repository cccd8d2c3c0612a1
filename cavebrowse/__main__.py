import os
import sys

from cavebrowse.frontends.cli import main

# `python -m` puts the working directory first, where a project may have its own `policies/`.
if sys.path and sys.path[0] == os.getcwd():
    sys.path.append(sys.path.pop(0))
main()
