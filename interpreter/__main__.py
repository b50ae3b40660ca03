"""`python -m worldsdsl` is `dsl`."""

from .cli.main import main

if __name__ == "__main__":
    main()
