"""A user's C runs as a C toolchain would build, load and run it."""

import hashlib
import subprocess
from pathlib import Path

import pytest

from cryptodse.firmware.library import archive
from tests.processes import points_in

CONFIG = """\
workload:
  program: {{sources: [{sources}], {keys}}}
designs: [{{coupling: software}}]
synthesis: {{target: none}}
"""
HEAD = '#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include "cdse_program.h"\n'


def write(files):
    for name, contents in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())


@pytest.fixture
def measure(cli, cache):
    def measure(main, sources="main.c", keys="", home="."):
        main = HEAD.encode() + (main if isinstance(main, bytes) else main.encode())
        config = CONFIG.format(sources=sources, keys=keys)
        write({f"{home}/main.c": main, f"{home}/c.yaml": config})
        measure.finished = cli("sweep", f"{home}/c.yaml", "--out=r")
        (point,) = points_in("r")
        point["printed"] = point["error"]
        if point["status"] == "ok":
            point["printed"] = (
                point["log"] and Path("r", point["log"]).read_text()[len("seed 0:\n") :]
            )
        return point

    return measure


@pytest.fixture
def prebuild(cache):
    """As another toolchain would: with its own flags, and other debug information or none."""

    def prebuild(name, text, *flags):
        target = ["--no-default-config", "--target=riscv32-unknown-elf", "-march=rv32imc"]
        command = [cache.tools.clang.path, *target, "-O1", *flags]
        subprocess.run([*command, "-xc", "-c", "-", "-o", name], input=text.encode(), check=True)
        return Path(name).read_bytes()

    return prebuild


def test_every_section_is_loaded_and_every_constructor_run(measure):
    point = measure(
        r"""
#define IN(name) __attribute__((section(name), used))
IN(".tables") const char table[] = "abc";
IN(".fast_data") int counter = 40;
IN(".ramfunc") __attribute__((noinline)) int twice(int x) { return 2 * x; }
IN("commands") static const int first = 3;
IN("commands") static const int second = 4;
extern const int __start_commands[], __stop_commands[];
__asm__(".section .zeros, \"aw\", @nobits\nzeros: .zero 64\n.text");
extern int zeros[16];
_Thread_local int own = 7, cleared[9] __attribute__((aligned(32)));
int after_those[9];
__attribute__((constructor(200))) static void late(void) { putchar('2'); }
__attribute__((constructor(101))) static void early(void) { putchar('1'); }
__attribute__((destructor)) static void last(void) { puts(" 4"); }
static void leaving(void) { printf(" 3"); }

int main(int count, char **arguments) {
    const char *volatile text = table;
    int sum = 0, *volatile tls = cleared, *volatile beside = after_those;
    for (const int *each = __start_commands; each < __stop_commands; each++) sum += *each;
    for (int n = 0; n < 9; n++) beside[n] = -1;
    printf(" %s %d %d %d %d", text, twice(++counter), sum, zeros[15]++, own++);
    printf(" %d %d %d %d", tls[0] | tls[8], (int)tls % 32, count, arguments[count] == NULL);
    atexit(leaving);
    exit(0);
}""",
        keys="seeds: 2",
    )
    once = "12 abc 82 7 0 7 0 0 1 1 3 4\n"
    assert point["printed"] == f"{once}seed 1:\n{once}"


def test_a_source_is_compiled_from_its_own_bytes_under_its_own_name(measure):
    home = "my; 'odd' é $folder"
    write({f"{home}/-x/util.c": "int one = 1;", f"{home}/@y/util.c": "int two = 2;"})
    write({f"{home}/blob.bin": b"\xff\0"})
    body = b"""extern int one, two; extern const char blob[];\r
__asm__(".section .rodata\\nblob: .incbin \\"blob.bin\\"\\n.text");\r
int main(void) { cdse_output("caf\xe9", 5), cdse_output(blob, one + two - 1); printf(__FILE__); }"""
    point = measure(body, "main.c, -x, '@y'", f"expected: '{b'caf'.hex()}e900ff00'", home)
    assert Path(point["printed"]) == Path("main.c")


def test_whatever_the_compiler_reads_is_never_stale(measure):
    body = """#include SETTINGS
__asm__(".section .rodata\\nblob: .incbin \\"blob\\"\\n.text"); extern const char blob[];
int main(void) { printf("%d %.1s %s", COUNT, blob, __TIME__); }"""
    keys = "includes: [near, far], defines: {SETTINGS: '\"settings.h\"'}"
    write({"near/other.h": "", "blob": "a"})
    for change, right in [
        ({"far/settings.h": "#define COUNT 1"}, "1 a"),
        ({"far/settings.h": "#define COUNT 3"}, "3 a"),
        ({"near/settings.h": "#define COUNT 5"}, "5 a"),
        ({"blob": "b"}, "5 b"),
        ({}, "5 b"),
    ]:
        write(change)
        assert measure(body, keys=keys)["printed"] == f"{right} 00:00:00"
    assert "] run " not in measure.finished.err


def test_the_c_library_and_its_heap(measure):
    point = measure(r"""
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <time.h>
static int by_value(const void *a, const void *b) { return *(int *)a - *(int *)b; }
volatile double two = 2; volatile long double wide = 3;
int main(void) {
    int *numbers = calloc(25000, sizeof *numbers), parsed;
    numbers[0] = 9, numbers[1] = -4, qsort(numbers, 3, sizeof *numbers, by_value);
    char text[40];
    snprintf(text, sizeof text, "%" PRIx64 " %.6f", UINT64_MAX / 3, sqrt(two) * logf(two));
    sscanf("x=12", "x=%d", &parsed);
    printf("%d %d %s %d %c %g|", numbers[0], numbers[2], text, parsed, toupper('q'), (double)(wide / two));
    strtol("99999999999", NULL, 10);
    int out_of_range = errno == ERANGE;
    void *volatile too_much = malloc(17 << 20);
    fprintf(stderr, "%d %d ", out_of_range, too_much == NULL);
    printf("%d %d %d", fopen("x", "r") == NULL, time(NULL) == -1, clock() == (clock_t)-1);
    free(numbers);
}""")
    assert point["printed"] == "-4 9 5555555555555555 0.980258 12 Q 1.5|1 1 1 1 1"
    assert 100_000 < point["metrics"]["ram_bytes"] < 103_000


def test_printing_is_untimed_but_formatting_is_work(measure):
    point = measure(r"""
#include <stdarg.h>
#define TIMED(name, call) cdse_region_begin(name), call, cdse_region_end()
static void report(const char *format, ...) {
    va_list rest; va_start(rest, format); vfprintf(stderr, format, rest); va_end(rest);
}
int main(void) {
    char text[40];
    TIMED("printf", printf("%f %llu\n", 0.1, -1ull));
    TIMED("vfprintf", report("%f %llu\n", 0.1, -1ull));
    TIMED("others", (fputs(__func__, stdout), fwrite("abcdefghijklmnop", 1, 16, stdout), fflush(stdout)));
    TIMED("snprintf", snprintf(text, sizeof text, "%f %llu\n", 0.1, -1ull));
    cdse_output(text, 8);
}""")
    cycles = {name: each["cycles"] for name, each in point["profile"]["regions"].items()}
    assert max(cycles["printf"], cycles["vfprintf"], cycles["others"]) < 60
    assert cycles["snprintf"] > 2000


def test_a_regions_name_may_be_made_at_run_time(measure):
    point = measure("""int main(void) {
    for (char name[] = "pass 0"; name[5] < '3'; name[5]++) cdse_region_begin(name), puts(name), cdse_region_end(); }""")
    assert [*point["profile"]["regions"]] == ["pass 0", "pass 1", "pass 2"]


def test_objects_and_archives_are_linked_and_their_cycles_count(measure, prebuild):
    spin = 'int puts(const char *); int %s(void) { puts("x"); __asm__ volatile(".rept 1000\\nnop\\n.endr"); return 7; }'
    prebuild("one.o", spin % "one", "-gdwarf-5")
    members = {
        "two.o": prebuild("two.o", spin % "two"),
        "spare.o": prebuild("spare.o", spin % "main"),
    }
    write({"libtwo.a": archive(members)})
    point = measure(
        "int one(void), two(void);\nint main(void) { return one() + two() - 14; }",
        "libtwo.a, main.c, one.o",
    )
    assert (
        2000
        < point["metrics"]["driver_cycles"]
        == point["metrics"]["cycles"] - point["metrics"]["overhead_cycles"]
        < 2100
    )


def test_an_object_that_shares_its_prologues(measure, prebuild):
    """Each function keeps values in saved registers across a call of the next smaller one."""
    source, counts = "volatile int one = 1; int keeps0(void) { return 0; }", range(1, 13)
    for count in counts:
        loads = ", ".join(f"v{n} = one << {n}" for n in range(count))
        total = " + ".join(f"(v{n} ^ inner) - inner" for n in range(count))
        source += f"""__attribute__((noinline)) int keeps{count}(void) {{
            int {loads}, inner = keeps{count - 1}() << 12; return {total} + (inner >> 12); }}"""
    assert b"__riscv_save_12" in prebuild("small.o", source, "-msave-restore")
    point = measure(
        'int keeps12(void); int main(void) { printf("%d", keeps12()); }', "main.c, small.o"
    )
    assert point["printed"] == str(sum(2**count - 1 for count in counts))


def test_a_program_may_bring_its_own_parts_of_the_library(measure):
    point = measure("""
void _exit(int status) { for (;;) __asm__ volatile(""); }
void *memset(void *to, int value, size_t bytes) { return *(char *)to = 'm', to; }
int rand(void) { return 4; }
void *(*volatile fill)(void *, int, size_t) = memset;
int main(void) { char text[2] = ""; printf("%s%d", (char *)fill(text, 0, 1), rand()); }""")
    assert point["printed"] == "m4"


def test_an_image_of_16_mib(measure):
    image = hashlib.shake_128().digest(16 << 20)
    write(
        {
            "image.bin": image,
            "image.S": '.section .rodata\n.globl image\nimage: .incbin "image.bin"',
        }
    )
    body = "extern const char image[];\nint main(void) { cdse_output(image + (16 << 20) - 4, 4); }"
    point = measure(body, "main.c, image.S", f"expected: '{image[-4:].hex()}'")
    assert 16 << 20 < point["metrics"]["code_bytes"] < (16 << 20) + 2000


@pytest.mark.parametrize(
    ("body", "other", "message"),
    [
        ("char big[21 << 20];\nint main(void) { return big[cdse_seed()]; }", "b.c", "of them in .bss; the limit is 20,971,520"),
        ("int b = 2; int main(void) {}", "b.c", "b is defined twice: at main.c and at b.c"),
        ("int main(void) {\n  if (!cdse_seed()) abort();\n  puts(\"\"); }", "b.c", "the program aborted at main.c:6 (main+"),
        ("int main(void) { exit(3); }", "b.c", "main returned 3"),
        ("int main(void) {}", "host.o", "host.o is incompatible"),
        ("#warning no error: here\nint main(void) { x; }", "b.c", "sub/main.c:6:18: error: use of undeclared"),
    ],
    ids=lambda value: value[:16],
)  # fmt: skip
def test_what_cannot_be_built_or_run_is_named(measure, prebuild, body, other, message):
    write({"sub/b.c": "int b = 1;"})
    prebuild("sub/host.o", "int b;", "--target=riscv64-unknown-elf", "-march=rv64imc")
    assert message in measure(body, f"main.c, {other}", home="sub")["error"]
