"""One module a command; `bench vision` is bench_vision.py. cli.py lists them.

Each has `add_arguments(parser)` and `run(args) -> int`, and its docstring is its help.
`args.bringup` is quoridor_bringup's share folder. Bad input raises QuoridorError with one sentence.
"""
