"""z3 finds no sizes at which a simplified size or condition differs from what the nodes compute."""

import ast
import functools
import operator
import random

import pytest
import z3

import nnvet
from builders.dynamic import Network

NAMES = "a", "b", "c"
LARGEST = 1 << 12
# z3's own count of steps, which is the same on each machine.
EFFORT = 2_000_000


def smaller(a, b):
    return z3.If(b < a, b, a)


def larger(a, b):
    return z3.If(a < b, b, a)


def floor_divide(a, b):
    return z3.If(b > 0, a / b, -a / -b)


OPERATIONS = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Min": smaller,
    "Max": larger,
    "Mul": operator.mul,
    "Div": lambda a, b: z3.If(a >= 0, a / b, -(-a / b)),
    "Mod": operator.mod,
}
PYTHON = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: floor_divide,
    ast.Mod: lambda a, b: a - floor_divide(a, b) * b,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.And: z3.And,
    ast.Or: z3.Or,
}


def meaning(node):
    match node:
        case int() | str():
            return meaning(ast.parse(str(node), mode="eval").body)
        case ast.Constant(value):
            return z3.BoolVal(value) if isinstance(value, bool) else z3.IntVal(value)
        case ast.Name(name):
            return z3.Int(name)
        case ast.UnaryOp(ast.USub(), operand):
            return -meaning(operand)
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            return PYTHON[type(op)](meaning(left), meaning(right))
        case ast.BoolOp(op, values):
            return PYTHON[type(op)](*map(meaning, values))
        case ast.IfExp(test, body, otherwise):
            return z3.If(meaning(test), meaning(body), meaning(otherwise))
        case ast.Call(ast.Name(name), arguments):
            return functools.reduce({"min": smaller, "max": larger}[name], map(meaning, arguments))
    raise AssertionError(f"the documented grammar has no {ast.unparse(node)}")


def random_size(net, rng, depth):
    """Returns a tensor that holds one size, and that size for z3."""
    if depth == 0:
        axis = rng.randrange(len(NAMES))
        return net.size("x", axis), z3.Int(NAMES[axis])
    left, a = random_size(net, rng, depth - 1)
    op = rng.choice([*OPERATIONS, "Where"])
    number = rng.choice([1, 2, 2, 3, 4, 6, 8, 16])
    # Products of sizes are beyond z3. tests/unit/test_terms.c holds those against numbers.
    is_number = op in ("Mul", "Div", "Mod") or rng.random() < 0.4
    right, b = ([number], z3.IntVal(number)) if is_number else random_size(net, rng, depth - 1)
    if op != "Where":
        return net(op, left, right), OPERATIONS[op](a, b)
    other, c = random_size(net, rng, rng.randrange(depth))
    test, holds = rng.choice([("Less", a < b), ("Equal", a == b)])
    return net("Where", net(test, left, right), other, left), z3.If(holds, c, a)


def random_vector(net, rng):
    tensor, size = random_size(net, rng, rng.randint(1, 4))
    return net("ConstantOfShape", net("Abs", tensor)), larger(size, -size)


def is_left_open(claim, answer):
    solver = z3.Solver()
    solver.set("rlimit", EFFORT)
    solver.add(*(z3.And(z3.Int(name) >= 1, z3.Int(name) <= LARGEST) for name in NAMES))
    outcome = solver.check(z3.Not(claim))
    assert outcome != z3.sat, f"at {solver.model()}: {answer.conditions}"
    return outcome == z3.unknown


@pytest.mark.parametrize("part", range(2))
def test_sizes_and_conditions_mean_what_the_nodes_compute(part, request):
    rng = random.Random(f"{request.config.option.seed} {part}")
    count = 60 * (request.config.option.rounds or 1)
    proved = 0
    for _ in range(count):
        net = Network()
        net.input("x", *NAMES)
        (first, a), (second, b) = random_vector(net, rng), random_vector(net, rng)
        rows = [net("Unsqueeze", vector, [0]) for vector in (first, second)]
        answer = nnvet.shapes(net.finish((net("Concat", *rows, axis=0), 2)), "onnx")
        said = z3.And(*(meaning(condition.holds) for condition in answer.conditions))
        claims = [said == (a == b) if answer.complete else z3.Implies(a == b, said)]
        for tensor, size in (first, a), (second, b):
            (expression,) = answer[tensor].shape
            claims += (
                [] if expression is None else [z3.Implies(a == b, meaning(expression) == size)]
            )
        proved += not is_left_open(z3.And(*claims), answer) and answer.complete
    assert proved > count // 2


@pytest.mark.parametrize(("constant", "verdict"), [(-1, "valid"), (4, "invalid")])
def test_products_of_one_size_cancel_as_polynomials(constant, verdict):
    """Joins (2*n - 1)*(n + 1) rows beside 2*n*n + n + constant."""
    text = f"""nnvet 1 onnx
    %n:? = Shape %x:f32[n]
    %twice:? = Add %n, %n
    %a:? = Sub %twice, %one:i64[1]{{data=[1]}}
    %b:? = Add %n, %one
    %factored:? = Mul %a, %b
    %square:? = Mul %twice, %n
    %rest:? = Add %n, %constant:i64[1]{{data=[{constant}]}}
    %expanded:? = Add %square, %rest
    %left:? = Concat %factored, %one axis=0
    %right:? = Concat %expanded, %one axis=0
    %p:? = ConstantOfShape %left
    %q:? = ConstantOfShape %right
    %y:f32[?,2] = Concat %p, %q axis=1
    output %y""".encode()
    assert nnvet.check(text).verdict == verdict
    assert verdict == "invalid" or not nnvet.shapes(text).conditions
