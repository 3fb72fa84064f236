// A libFuzzer target for the directive parser. The first byte of an input chooses a place in a small program,
// and each line of the rest becomes a directive there. What the parser accepts goes through the later stages.
#include "frontend/Compilation.h"
#include <llvm/ADT/StringExtras.h>

using namespace llvm;

/// Each `@` is a place. The names are those that the tests use most.
static constexpr StringRef Program = R"(
#define N 16
#define EMPTY
#define FORMAT cyclic(2)
#define OPEN (
#define SELF SELF
#define ALIAS MIN
#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define JOIN(x, y) x##y
#define ALL(...) __VA_ARGS__
void *malloc(unsigned long);
typedef double real;
enum { M = 8 };
double a[N], b[N], c[N], u[N][N], v[N][N], w[N];
int sizes[2] = {8, 8}, map[N];
#pragma hpf processors procs[2]
#pragma hpf template grid[N][N]
#pragma hpf distribute w[block], grid[block][*]
#pragma hpf dynamic w
@
double f(double z) { return z; }
struct field {
    int n;
    double *data;
@
};
double g(int n, int m, double *x, double y[n][m], struct field *s) {
    double sum = 0, best = 0, t, *p = malloc(n * sizeof *p);
    int k = 0;
@
    for (int i = 1; i < n; i++) {
@
        for (int j = 0; j < m; j++)
            t = w[i - 1], u[i][j] = t + p[i], sum += t;
    }
    if (n)
@
        for (int i = 0; i < N; i++)
            w[i] = a[map[i]];
    switch (k) {
    case 0:
@
        best = sum +
@
            1;
    }
@
    return best;
}
)";

static std::string programWith(StringRef Lines, unsigned Choice) {
    SmallVector<StringRef> Parts;
    Program.split(Parts, '@');
    std::string Text;
    for (auto [Place, Part] : enumerate(Parts)) {
        Text += Part;
        if (Place == Choice % (Parts.size() - 1))
            for (StringRef Line : split(Lines, '\n'))
                Text += "#pragma hpf " + Line.str() + "\n";
    }
    return Text;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
    static hpf::Job Work = cantFail(hpf::prepare({"/input.c", "", {"-mode=hybrid", "-Rhpf"}}, {}, ""));
    if (Size == 0)
        return -1;
    const std::string Text = programWith(toStringRef(ArrayRef(Data + 1, Size - 1)), Data[0]);
    if (getenv("HPF_FUZZ_SHOW"))
        errs() << Text;
    auto Files = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
    Files->addFile("/input.c", 0, MemoryBuffer::getMemBuffer(Text));
    Work.Files = Files;
    const hpf::Outcome Result = hpf::run(Work);
    const bool Refused = any_of(
        Result.Findings, [](const hpf::Finding &F) { return F.Level >= clang::DiagnosticsEngine::Error; });
    if (Refused == Result.Text.has_value())
        report_fatal_error("a run must give either C or an error");
    return 0;
}
