#define OP_ADD 0
#define OP_MUL 1
#define OPSTR_ADD "Add"
