# --multi-prog gives each rank its own command.
printf '%s\n' '# ranks' '0 echo first %t' '1,3 echo odd %t %o' "* echo 'rest %t'" >conf
t sorted srun -l -n 4 --multi-prog conf more
printf '%s\n' '0-1 echo a' >conf
t srun --multi-prog conf
t srun -n 3 --multi-prog conf
t srun -n 1 --multi-prog conf
t srun --multi-prog missing
