from nes6502.cli import main

main()
