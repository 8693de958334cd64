from dog_cli.main import main

main()
