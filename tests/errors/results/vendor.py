OP_ADD = 0
OP_SUM = 0
OP_MUL = 1
OP_DIV = 1
TEXT_ADD = "Add"
TEXT_SUM = "Add"
TEXT_MUL = "Mul"
TEXT_DIV = "Div"
