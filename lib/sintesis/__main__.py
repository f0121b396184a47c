from sintesis.cli import main

main()
