from grundy.cli.main import main

main()
