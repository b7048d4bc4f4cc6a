# cluster: campus
t sinfo
t sinfo -o '%P %l %L %s %h %p %I %B %D'
t scontrol show partition
t only '^((Def|Max)Mem\w+|Max(ArraySize|JobCount)|RequeueExit\w*|Priority\w+|AccountingStoreFlags|SelectType\w*) ' scontrol show config
