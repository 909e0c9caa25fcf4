from cryptodse.cli.main import main

main()
