import flags

# A plain int is accepted in place of a member.
assert flags.access_name(5) == "READ|EXEC"
