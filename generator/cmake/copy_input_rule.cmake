# Copies the first rule of the depfile SOURCE, which lists the inputs, to DESTINATION.

file(READ "${SOURCE}" rules)
string(FIND "${rules}" "\n\n" length)
string(SUBSTRING "${rules}" 0 ${length} input_rule)
file(WRITE "${DESTINATION}" "${input_rule}\n")
