from svrank.cli import main

main(prog_name="svrank")
