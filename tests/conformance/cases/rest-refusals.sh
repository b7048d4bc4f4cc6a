# Submissions that the controller refuses or takes with a warning, and which of them use up an id.
use_rest
t submit true '"partition": "nowhere"'
t submit true '"environment": []'
t submit true '"array": "x"'
t submit true '"dependency": "afterok:99"'
t submit true '"minimum_nodes": 3, "maximum_nodes": 2'
t submit true '"tres_per_node": "gpu:1"'
t submit true '"tres_per_node": "gres/gpu:1"'
t submit true '"cpus_per_task": 9'
t submit true '"minimum_nodes": 9'
t submit true '"script": ""'
t submit true '"user_id": "no-such-user"'
t submit true '"nice": "high"'
t submit true '"nodes": "many"'
t submit true '"memory_per_node": "lots"'
t submit true '"environment": "A=1"'
t submit true '"hold": true, "mail_type": ["SOMETIMES"], "kill_warning_signal": "NOSUCH"'
t rest 'del(.meta)' POST $slurm/job/submit '[]'
t rest 'del(.meta)' POST $slurm/job/submit '{"script": "#!/bin/sh", "name": "misplaced"}'
t rest 'del(.meta)' POST $slurm/job/submit "{'job': {'script': '#!/bin/sh', 'environment': ['A=1',], 'current_working_directory': '/tmp', 'hold': true,}} and more"
scontrol update nodename=node4 state=drain reason=repair
t submit true '"required_nodes": ["node4"]'
