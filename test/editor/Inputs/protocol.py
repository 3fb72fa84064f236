"""Tests of hpf-lsp. They run in an empty folder, and the files that they open are on no disk."""

import json
import os
import pathlib
import unittest

from client import Client, position, uri

ERROR, WARNING, INFORMATION, HINT = 1, 2, 3, 4

PROGRAM = """\
double grid[400][400], total;
#pragma hpf distribute grid[block][*]
double spare(const double *row) { return row[0]; }
void smooth(int n) {
    /* é𝜋 */ double weight = 0.5;
#pragma hpf independent reduction(total)
    for (int i = 1; i < n; i++)
        /* é𝜋 */ total += weight * grid[i - 1][0] * grid[i][0];
    spare(grid[0]);
}
"""


class Session(unittest.TestCase):
    def setUp(self):
        self.client = Client()
        self.capabilities = self.client.request("initialize", capabilities={})["result"]["capabilities"]

    def tearDown(self):
        self.assertEqual(self.client.stop(), 0)

    def test_quick_fix_mends_unsaved_text(self):
        text = PROGRAM.replace(" reduction(total)", "")
        (found,) = self.client.open("a b.c", text)
        self.assertEqual((found["code"], found["severity"]), ("hpf-missing-clause", ERROR))
        self.assertEqual(found["range"], {"start": position(text, "total +="), "end": position(text, ";\n    spare")})
        self.assertEqual(found["relatedInformation"][0]["location"]["range"]["start"], position(text, "independent"))
        top = position(text, "double")
        self.assertEqual(self.client.ask("codeAction", "a b.c", range={"start": top, "end": top}), [])
        (action,) = self.client.ask("codeAction", "a b.c", range=found["range"])
        self.assertEqual((action["title"], action["isPreferred"]), ("Insert 'reduction(total)'", True))
        (edit,) = action["edit"]["changes"][uri("a b.c")]
        self.assertEqual(self.client.change("a b.c", {"range": edit["range"], "text": edit["newText"]}), [])

    def test_changes_count_utf16(self):
        self.assertEqual(self.client.open("a.c", PROGRAM), [])
        word = {"start": position(PROGRAM, "total +="), "end": position(PROGRAM, " += weight")}
        (found,) = self.client.change("a.c", {"range": word, "text": "grid[i][0]"})
        self.assertEqual(found["code"], "hpf-false-independent")

    def test_suggestion_is_a_hint(self):
        (found,) = self.client.open("a.c", "void f(int n, int *a) {\n    for (int i = 0; i < n; i++) a[i] = i;\n}\n")
        self.assertEqual((found["code"], found["severity"]), ("hpf-suggest-independent", HINT))
        (action,) = self.client.ask("codeAction", "a.c", range=found["range"])
        self.assertEqual(action["title"], "Insert '#pragma hpf independent'")

    def test_broken_function_hides_no_other(self):
        text = PROGRAM.replace(" reduction(total)", "").replace("row[0];", "row[;")
        found = self.client.open("a.c", text)
        self.assertEqual([d.get("code") for d in found if d["severity"] != INFORMATION], ["hpf-missing-clause"])
        self.assertIn("block", self.hover(text, "grid[i][0]"))

    def test_text_as_it_is_typed(self):
        self.client.open("a.c", "")
        for length in range(1, len(PROGRAM), 7):
            found = self.client.change("a.c", {"text": PROGRAM[:length]})
            self.assertEqual([d for d in found if d["severity"] == WARNING], [], PROGRAM[:length])

    def test_unsaved_header(self):
        self.client.open("grid.h", "extern double a[9];\n#pragma hpf distribute a[block]\n")
        self.assertEqual(self.client.open("a.c", '\n#include "grid.h"\n'), [])
        self.client.notify("textDocument/didChange", textDocument={"uri": uri("grid.h"), "version": 1},
                           contentChanges=[{"text": "#pragma hpf distribute a[block]\n"}])
        (found,) = self.client.diagnostics("a.c")
        self.assertEqual(found["range"]["start"]["line"], 1)
        self.assertEqual(found["message"], "in an included file: use of undeclared identifier 'a'")
        self.assertEqual(found["relatedInformation"][0]["location"]["uri"], uri("grid.h"))

    def test_flags_come_from_the_build(self):
        os.makedirs("project/build")
        text = "double a[SIZE];\n#pragma hpf distribute a[block(SIZE - 9)]\n"
        for flags, message in ("-DSIZE=9", "must be at least 1"), ("-mode=gpu", "not checked: unknown mode 'gpu'"):
            entry = {"directory": os.path.abspath("project"), "file": "a.c", "command": f"hpfcc {flags} -c a.c"}
            pathlib.Path("project/build/compile_commands.json").write_text(json.dumps([entry]))
            (found,) = self.client.open("project/a.c", text)
            self.assertIn(message, found["message"])

    def test_closing_clears_diagnostics(self):
        self.assertTrue(self.client.open("a.c", "#pragma hpf\n"))
        self.client.notify("textDocument/didClose", textDocument={"uri": uri("a.c")})
        self.assertEqual(self.client.diagnostics("a.c"), [])

    def test_server_outlives_a_crash_of_the_parser(self):
        (found,) = self.client.open("a.c", "#pragma clang __debug crash\n")
        self.assertIn("not checked: the analysis stopped", found["message"])
        self.assertEqual(self.client.change("a.c", {"text": PROGRAM}), [])

    def hover(self, text, marker):
        result = self.client.ask("hover", "a.c", position=position(text, marker))
        return result and result["contents"]["value"]

    def test_hover(self):
        self.client.open("a.c", PROGRAM)
        mapping = self.hover(PROGRAM, "grid[400]")
        self.assertRegex(mapping, "(?s)grid.*block")
        self.assertEqual(self.hover(PROGRAM, "grid[block]"), mapping)
        self.assertEqual(self.hover(PROGRAM, "grid[i - 1]"), mapping)
        self.assertRegex(self.hover(PROGRAM, "for (int"), r"(?s)owner of.*grid\[i - 1\]\[0\]")
        self.assertRegex(self.hover(PROGRAM, "pendent"), "(?s)Asserts that no iteration.*owner of")
        self.assertEqual(self.hover(PROGRAM, "#pragma hpf ind"), self.hover(PROGRAM, "for (int"))
        self.assertIn("consecutive elements", self.hover(PROGRAM, "block"))
        self.assertIn("'row' may point into a mapped array", self.hover(PROGRAM, "row[0]"))
        self.assertIsNone(self.hover(PROGRAM, "weight ="))

    def test_completion(self):
        frame = """\
#include <stdlib.h>
double a[9], scalar;
#pragma hpf template t[9], t2[2][3]
#pragma hpf processors p[*]
void other(int hidden) {}
void f(int n, double *x) {
    { int ended[2]; }
    %s|
    int later[3];
    for (int i = 0;"""
        arrays, variables = "a t t2 x", "a n scalar x"
        for typed, expected in {
            "#pragma hpf distribute ": arrays,
            "#pragma hpf distribute a[": "block cyclic gen_block indirect",
            "#pragma hpf DISTRIBUTE a(*, cy": "block cyclic gen_block indirect",
            "#pragma hpf distribute a[cyclic(": variables,
            "#pragma hpf distribute a[block] ": "onto",
            "#pragma hpf distribute a[block] onto ": "p",
            "#pragma hpf align x[i] ": "with",
            "#pragma hpf align x[i] \\\n with ": arrays,
            "#pragma hpf independent new(n) re": "new on home private reduction resident",
            "#pragma hpf independent reduction(": "a max maxloc min minloc n scalar x",
            '_Pragma("hpf independent reduction(+: ': variables,
            "#pragma hpf forall on ": "home",
            "#pragma hpf forall on home(": arrays,
            "#pragma hpf allocator ": "f other",
            "#pragma hpf extrinsic(": "local serial",
            "#pragma hpf independent // ": "",
            "#pragma omp ": "",
            "a[": "",
        }.items():
            with self.subTest(typed):
                self.assertEqual(" ".join(self.complete(frame % typed)), expected)
        self.assertEqual(self.complete("struct s {\n int n;\n double *u;\n#pragma hpf shape u[|\n"), ["n", "u"])

    def test_completion_offers_the_directives_that_the_parser_knows(self):
        (found,) = self.client.open("a.c", "#pragma hpf zzzzzzzzzzzzzzz\n")
        known = found["message"].split("expected one of ")[1].split(", ")
        self.assertEqual([label.split()[0] for label in self.complete("#pragma hpf ind|")], sorted(known))

    def complete(self, text):
        self.client.open("a.c", text.replace("|", ""))
        return sorted(item["label"] for item in self.client.ask("completion", "a.c", position=position(text, "|")))

    def test_bad_messages_get_errors(self):
        for body, code in (b"{", -32700), (b"[]", -32600), (b'{"id": 1}', -32600):
            self.client.write(body)
            self.assertEqual(self.client.read()["error"]["code"], code)
        self.client.notify("$/cancelRequest", id=1)
        self.client.notify("textDocument/didOpen", textDocument=5)
        self.assertEqual(self.client.request("workspace/symbol")["error"]["code"], -32601)
        self.assertEqual(self.client.request("textDocument/hover")["error"]["code"], -32602)
        self.client.open("a.c", PROGRAM)
        reply = self.client.request("textDocument/hover", textDocument={"uri": uri("a.c")}, position={"line": -1})
        self.assertEqual(reply["error"]["code"], -32602)
        self.assertIsNone(self.client.ask("hover", "a.c", position={"line": 999, "character": 999}))


class Life(unittest.TestCase):
    def test_requests_wait_for_initialize(self):
        client = Client()
        self.assertEqual(client.request("shutdown")["error"]["code"], -32002)
        client.notify("exit")
        self.assertEqual(client.wait(), 1)

    def test_broken_framing_ends_the_server(self):
        client = Client()
        client.server.stdin.write(b"Content-Length: many\r\n\r\n")
        self.assertEqual(client.wait(), 1)

    def test_options(self):
        client = Client("-Wno-hpf-suggestions", "--", "-DN=99")
        client.request("initialize")
        self.assertEqual(client.open("a.c", "void f(int *a) { for (int i = 0; i < N; i++) a[i] = i; }\n"), [])
        self.assertEqual(client.stop(), 0)


unittest.main()
