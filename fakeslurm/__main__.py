from fakeslurm.cli import main

main(prog_name="fakeslurm")
