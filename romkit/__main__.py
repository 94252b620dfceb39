from romkit.cli import main

main()
