"""Run as `make FOLDER` to save operands and expected results, then as `judge FOLDER`."""
import itertools
import pathlib
import sys

import numpy

random = numpy.random.default_rng(1)


def array(shape, dtype, order="C"):
    values = random.integers(-3, 4, shape)
    if numpy.dtype(dtype).kind == "c":
        values = values + 1j * random.integers(-3, 4, shape)
    return numpy.array(values, dtype=dtype, order=order)


def cases():
    """Yields a, b, c or None, alpha, beta, and the header version."""
    types = ["f2", "f4", "f8", "c8", "c16"]
    for index, (code, byte_order, order) in enumerate(itertools.product(types, "<>", "CF")):
        a, b = (array(shape, byte_order + code, order) for shape in [(2, 3, 4), (4, 5)])
        yield a, b, None, 1, 0, (index % 3 + 1, 0)
    for first, second in itertools.combinations(types, 2):
        yield array((3, 4), first), array((4, 2), second), None, 1, 0, (1, 0)
    for shapes in [
        ((4,), (4,)), ((4,), (3, 4, 2)), ((3, 2, 4), (4,)), ((2, 4), (3, 4, 5)), ((1, 2, 4), (3, 4, 5)),
        ((2, 1, 2, 4), (3, 4, 5)), ((0, 2, 4), (4, 5)), ((2, 0), (0, 5)), ((0, 4), (4, 5)), ((3, 2, 0), (3, 0, 5)),
    ]:
        yield array(shapes[0], "f4"), array(shapes[1], "f4", "F"), None, 1, 0, (1, 0)
    for shape in [(2, 3, 5), (5,), (3, 1), ()]:
        yield array((2, 3, 4), "f4"), array((4, 5), "f4"), array(shape, ">f8", "F"), 0.5, -2, (1, 0)
    yield array((3, 4), "f4"), array((4, 5), "f4"), array((3, 5), "f4"), 1 - 2j, 3j, (1, 0)


def make(folder):
    for index, (a, b, c, alpha, beta, version) in enumerate(cases()):
        case = folder / str(index)
        case.mkdir()
        for name, operand in [("a", a), ("b", b), ("c", c)]:
            if operand is not None:
                with open(case / f"{name}.npy", "wb") as file:
                    numpy.lib.format.write_array(file, operand, version)
        dtype = numpy.result_type(*[x.dtype for x in (a, b, c) if x is not None], *(["c8"] if alpha.imag else []))
        wanted = alpha * (a.astype(dtype) @ b.astype(dtype)) + (0 if c is None else beta * c)
        numpy.save(case / "wanted.npy", numpy.asarray(wanted, dtype=dtype.newbyteorder("=")))
        (case / "factors").write_text(f"--alpha={alpha}\n--beta={beta}\n")


def judge(folder):
    for case in folder.iterdir():
        actual, wanted = (numpy.load(case / f"{name}.npy") for name in ["result", "wanted"])
        assert actual.dtype == wanted.dtype and numpy.array_equal(actual, wanted), (case, actual, wanted)


{"make": make, "judge": judge}[sys.argv[1]](pathlib.Path(sys.argv[2]))
