from aabench.cli import main

main()
