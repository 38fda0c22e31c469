"""C whose continuation any decent model gets right, so that the tests outlive the weights."""

TYPED = "item->"
GHOST = "quantity = 0;"
STATEMENT = TYPED + GHOST
# Indented in a way that no editor would choose by itself.
BLOCK = STATEMENT + "\n\tif (item)\t{\n\t   // gone\n\n\t   free(item);\n    }"

HEAD = "struct stock { int quantity; };\nvoid reset(struct stock *item) {\n" + f"{STATEMENT}\n" * 20
# The number of the line after HEAD, where the tests type.
LINE = HEAD.count("\n") + 1


def source(*lines):
    return HEAD + "".join(f"{line}\n" for line in lines) + "}\n"
