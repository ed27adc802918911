import sys

from workup.launch import main

if __name__ == "__main__":
    sys.exit(main())
