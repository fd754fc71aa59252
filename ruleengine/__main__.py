import sys

from ruleengine.programs import restrict_imports

if __name__ == "__main__":
    restrict_imports()
    from ruleengine.cli import main

    sys.exit(main())
