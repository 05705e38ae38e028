import json

from bench.one_call import measure

print(json.dumps(measure()))
