from trueup._cli import main

main()
