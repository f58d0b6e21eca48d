from nodes.cli import main

main(prog_name="pfahler-node")
