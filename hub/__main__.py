from hub.app.commands import main

main(prog_name="pfahler")
