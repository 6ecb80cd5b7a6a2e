"""Build the site in build/site."""

import sys
from pathlib import Path

from website.build import build

if __name__ == "__main__":
    course = Path(__file__).parents[1]
    try:
        build(course, course / "build" / "site")
    except ValueError as error:
        sys.exit(str(error))
    print("The site is in build/site. To look at it:")
    print("python -m http.server --bind 127.0.0.1 --directory build/site")
