# cluster: by-cpu
t scontrol show lic
t scontrol -o show lic stata
t scontrol show lic nope
for text in stata:4 nope stata:0 stata:x stata: STATA stata:2,stata:2 'stata;abaqus@lm1' stata=2 '' \
  'stata|abaqus@lm1:3' 'stata:9|abaqus@lm1' 'stata, abaqus@lm1'; do
  t sbatch -Q -H -L "$text" gate
done
t squeue -S i -o '%i [%W]'
