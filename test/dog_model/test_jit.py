import subprocess
import sys

KERNEL = "from dog_model.jit import kernel\n{}\n@kernel\ndef {}():\n    return {}\n"
PROGRAM = "from outer import total; print(total(), len(total.stats.cache_hits))"


def test_a_kernel_is_compiled_again_only_when_something_within_it_changes(tmp_path):
    def run(constant, addend):
        (tmp_path / "figures.py").write_text(f"BASE = {constant}")
        inner = KERNEL.format("from figures import BASE", "part", f"BASE + {addend}")
        (tmp_path / "inner.py").write_text(inner)
        outer = KERNEL.format("from inner import part", "total", "part()")
        (tmp_path / "outer.py").write_text(outer)
        printed = subprocess.check_output([sys.executable, "-B", "-c", PROGRAM], cwd=tmp_path)
        return tuple(map(int, printed.split()))

    assert [run(10, 1), run(10, 1), run(10, 2), run(20, 2)] == [(11, 0), (11, 1), (12, 0), (22, 0)]
