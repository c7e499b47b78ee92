from differential.generators import generates, sizes, value

RETYPED = "the kernel writes the result's declared type over the branch's, and misreads the bytes"
NARROW = "the result's buffer is sized by its declared type, and the branch writes past it"
UNTAKEN = "the fault is in a branch that the judge's inputs do not take"


def branch(element, shape, operator):
    x, y = value("x", element, shape), value("y", element, shape)
    return f"graph\ninput {x}, {y}\n{value('z', element, shape)} = {operator} %x, %y\noutput %z\n"


def arguments(rng):
    element = rng.choice(["f32", "i32"])
    shape = sizes(rng, rng.randint(0, 3))
    return element, shape, f"{value('a', element, shape)}, {value('b', element, shape)}"


@generates("IF", stricter={"in-branch": UNTAKEN, "type": NARROW, "type@all-types": NARROW})
def if_else(rng, operator):
    element, shape, passed = arguments(rng)
    condition = value("c", "bool", rng.choice([[], [1]]))
    graphs = "then_subgraph_index=1 else_subgraph_index=2"
    node = f"{value('r', element)} = IF {condition}, {passed} {graphs}\noutput %r\n"
    return node + branch(element, shape, "ADD") + branch(element, shape, "MUL")


@generates(
    "STABLEHLO_COMPOSITE",
    stricter={
        "type": NARROW,
        "type@all-types": NARROW,
        "unsupported-type@all-types": "XNNPACK misreads the arguments as the body declares them",
    },
)
def composite(rng, operator):
    element, shape, passed = arguments(rng)
    options = 'name="sum" composite_attributes="" decomposition_subgraph_index=1'
    node = f"{value('r', element)} = {operator} {passed} {options}\noutput %r\n"
    return node + branch(element, shape, "ADD")


@generates(
    "STABLEHLO_CASE",
    stricter={
        "branch-type": RETYPED,
        "branch-type@all-types": RETYPED,
        "in-branch": UNTAKEN,
        "attr": UNTAKEN,
    },
)
def case(rng, operator):
    element, shape, passed = arguments(rng)
    operators = ["ADD", "MUL", "SUB"][: rng.randint(1, 3)]
    graphs = f"branch_subgraph_indices={list(range(1, len(operators) + 1))}"
    node = f"{value('r', element)} = {operator} %i:i32[], {passed} {graphs}\noutput %r\n"
    return node + "".join(branch(element, shape, name) for name in operators)


@generates("WHILE", stricter={"loop-type": "the bytes are copied, and read as another type"})
def while_loop(rng, operator):
    element = rng.choice(["f32", "i32"])
    shape = sizes(rng, rng.randint(1, 3))
    counter, state = value("i", "i32", rng.choice([[], [1]])), value("x", element, shape)
    graphs = "cond_subgraph_index=1 body_subgraph_index=2"
    return f"""
        %n:i32[], {value("y", element)} = WHILE {counter}, {state} {graphs}
        output %n, %y
        graph
        input {counter}, {state}
        %more:bool[] = LESS %i, %limit:i32[]{{data=[3]}}
        output %more
        graph
        input {counter}, {state}
        %next:i32[] = ADD %i, %one:i32[]{{data=[1]}}
        {value("sum", element, shape)} = ADD %x, {value("step", element, shape, "const")}
        output %next, %sum
    """


@generates("CALL_ONCE", dynamic=True)
def call_once(rng, operator):
    shape = sizes(rng, 2)
    handle = '%v:resource[] = VAR_HANDLE shared_name="v"'
    return f"""
        CALL_ONCE init_subgraph_index=1
        {handle}
        {value("y", "f32", shape)} = READ_VARIABLE %v
        output %y
        graph
        {handle}
        ASSIGN_VARIABLE %v, {value("start", "f32", shape, "const")}
    """
