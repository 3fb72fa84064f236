"""The editor's side of the Language Server Protocol, as far as the tests need it."""

import json
import pathlib
import subprocess


def position(text, marker, shift=0):
    """Of the first occurrence of the marker, in UTF-16 code units."""
    lines = text[: text.index(marker) + shift].split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def uri(name):
    return pathlib.Path(name).absolute().as_uri()


class Client:
    def __init__(self, *options):
        self.server = subprocess.Popen(["hpf-lsp", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.count = 0
        self.published = {}

    def write(self, body):
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def read(self):
        length = int(self.server.stdout.readline().split(b":")[1])
        self.server.stdout.readline()
        message = json.loads(self.server.stdout.read(length))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        return message

    def notify(self, method, **params):
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def request(self, method, **params):
        self.count += 1
        self.write(json.dumps({"jsonrpc": "2.0", "id": self.count, "method": method, "params": params}).encode())
        while (message := self.read()).get("id") != self.count:
            pass
        return message

    def ask(self, method, name, **params):
        return self.request("textDocument/" + method, textDocument={"uri": uri(name)}, **params)["result"]

    def diagnostics(self, name):
        """The next ones that are published for the file."""
        self.published.pop(uri(name), None)
        while uri(name) not in self.published:
            self.read()
        return self.published[uri(name)]["diagnostics"]

    def open(self, name, text):
        self.notify("textDocument/didOpen", textDocument={"uri": uri(name), "version": 0, "text": text})
        return self.diagnostics(name)

    def change(self, name, *changes):
        self.count += 1
        document = {"uri": uri(name), "version": self.count}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)
        found = self.diagnostics(name)
        assert self.published[uri(name)]["version"] == self.count
        return found

    def stop(self):
        self.request("shutdown")
        self.notify("exit")
        return self.wait()

    def wait(self):
        self.server.communicate(timeout=60)
        return self.server.returncode
