// Keeps the documents as the editor has them, and answers from a fresh parse.
#include "lsp/Server.h"
#include "frontend/Json.h"
#include "lsp/Features.h"
#include "lsp/Isolation.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

using namespace llvm;
using json::Array;
using json::Object;

namespace hpf {

enum ErrorCode {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParameters = -32602,
    InternalError = -32603,
    NotInitialized = -32002
};

static Error refusal(ErrorCode Code, const Twine &Text) {
    return createStringError(std::error_code(Code, std::generic_category()), Text);
}

template <typename T> static std::optional<T> field(const Object *Fields, StringRef Name) {
    T Result;
    json::Path::Root Root;
    const json::Value *Value = Fields ? Fields->get(Name) : nullptr;
    return Value && fromJSON(*Value, Result, Root) ? std::optional(std::move(Result)) : std::nullopt;
}

Expected<bool> Server::serve() {
    while (!HasExited) {
        // Diagnostics wait until the editor is silent, so a burst of keys costs one check.
        for (auto &[Uri, File] : Files.Documents)
            if (File.IsStale && State == Running && !Client.isPending())
                check(File);
        Expected<std::optional<std::string>> Body = Client.receive();
        if (!Body)
            return Body.takeError();
        if (!*Body)
            break;
        handle(**Body);
    }
    return State == ShutDown;
}

void Server::handle(StringRef Body) {
    auto refuse = [&](json::Value Id, int Code, StringRef Text) {
        Client.send(
            Object{{"id", std::move(Id)}, {"error", Object{{"code", Code}, {"message", jsonText(Text)}}}});
    };
    Expected<json::Value> Parsed = json::parse(Body);
    if (!Parsed)
        return refuse(nullptr, ParseError, toString(Parsed.takeError()));
    const Object *Message = Parsed->getAsObject();
    std::optional<StringRef> Method = Message ? Message->getString("method") : std::nullopt;
    const json::Value *Id = Message ? Message->get("id") : nullptr;
    if (!Method)
        return refuse(Id ? *Id : nullptr, InvalidRequest, "a message must be an object with a method");

    const Object None, *Parameters = Message->getObject("params");
    Reply Result = dispatch(*Method, Parameters ? *Parameters : None);
    if (Result && Id)
        Client.send(Object{{"id", *Id}, {"result", std::move(*Result)}});
    handleAllErrors(Result.takeError(), [&](const ErrorInfoBase &Problem) {
        int Code = Problem.convertToErrorCode().value();
        if (Id)
            refuse(*Id, Code < 0 ? Code : InternalError, Problem.message());
        else if (Code == InvalidParameters)
            errs() << "hpf-lsp: " << *Method << ": " << Problem.message() << "\n";
    });
}

Server::Reply Server::dispatch(StringRef Method, const Object &Parameters) {
    HasExited = Method == "exit";
    if (State == Starting && Method == "initialize")
        return initialize();
    if (State != Running)
        return State == Starting ? refusal(NotInitialized, "'initialize' must come first")
                                 : refusal(InvalidRequest, "the server has shut down");
    if (Method == "shutdown") {
        State = ShutDown;
        return nullptr;
    }
    if (Method == "textDocument/didOpen")
        return open(Parameters);
    if (Method == "textDocument/didSave" || Method == "workspace/didChangeWatchedFiles") {
        invalidate();
        return nullptr;
    }
    if (!Method.consume_front("textDocument/") ||
        !is_contained({"didChange", "didClose", "codeAction", "hover", "completion"}, Method))
        return refusal(MethodNotFound, "the server does not have this method");

    auto Found =
        Files.Documents.find(field<std::string>(Parameters.getObject("textDocument"), "uri").value_or(""));
    if (Found == Files.Documents.end())
        return refusal(InvalidParameters, "the document is not open");
    Document &File = Found->second;
    if (Method == "didChange")
        return change(File, Parameters);
    if (Method == "didClose")
        return close(File);
    if (Method == "codeAction")
        return actions(File, Parameters);
    return atPosition(Method == "hover" ? hover : complete, File, Parameters);
}

Server::Reply Server::initialize() {
    State = Running;
    constexpr int Incremental = 2;
    Object Capabilities{
        {"textDocumentSync", Object{{"openClose", true}, {"change", Incremental}, {"save", true}}},
        {"codeActionProvider", Object{{"codeActionKinds", Array{"quickfix"}}}},
        {"completionProvider", Object{{"triggerCharacters", Array{" ", "[", "("}}}},
        {"hoverProvider", true}};
    return Object{{"capabilities", std::move(Capabilities)},
                  {"serverInfo", Object{{"name", "hpf-lsp"}, {"version", HPF_VERSION}}}};
}

Server::Reply Server::open(const Object &Parameters) {
    const Object *Item = Parameters.getObject("textDocument");
    std::optional<std::string> Uri = field<std::string>(Item, "uri"), Text = field<std::string>(Item, "text");
    if (!Uri || !Text)
        return refusal(InvalidParameters, "expected a document with a URI and a text");
    // A buffer that was never saved gets a name in the current folder.
    SmallString<256> Path(pathOf(*Uri).value_or(toHex(*Uri) + ".c"));
    std::ignore = sys::fs::make_absolute(Path); // without a current folder, the name stays relative
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    Document &File = Files.Documents[*Uri];
    File = {*Uri, Path.str().str(), std::move(*Text), field<int64_t>(Item, "version").value_or(0), true, {}};
    invalidate();
    return nullptr;
}

Server::Reply Server::change(Document &File, const Object &Parameters) {
    const Array *Changes = Parameters.getArray("contentChanges");
    if (!Changes)
        return refusal(InvalidParameters, "expected a list of changes");
    File.Version = field<int64_t>(Parameters.getObject("textDocument"), "version").value_or(File.Version);
    invalidate();
    for (const json::Value &Change : *Changes) {
        std::optional<std::string> Text = field<std::string>(Change.getAsObject(), "text");
        const Object *Range = Text ? Change.getAsObject()->getObject("range") : nullptr;
        std::optional<Position> From = field<Position>(Range, "start"), To = field<Position>(Range, "end");
        if (!Text || (Range && (!From || !To)))
            return refusal(InvalidParameters, "expected a change with a text, and a range or none");
        size_t Begin = Range ? File.offsetOf(*From) : 0, End = Range ? File.offsetOf(*To) : File.Text.size();
        File.Text.replace(Begin, std::max(Begin, End) - Begin, *Text);
    }
    return nullptr;
}

Server::Reply Server::close(Document &File) {
    publish(File, Array());
    invalidate();
    Files.Documents.erase(std::string(File.Uri));
    return nullptr;
}

Server::Reply Server::actions(Document &File, const Object &Parameters) {
    auto lineOf = [](const Object *Holder, StringRef End) {
        std::optional<Position> Place = field<Position>(Holder->getObject("range"), End);
        return Place ? std::optional(Place->Line) : std::nullopt;
    };
    std::optional<unsigned> First = lineOf(&Parameters, "start"), Last = lineOf(&Parameters, "end");
    if (!First || !Last)
        return refusal(InvalidParameters, "expected a range");
    if (File.IsStale)
        check(File);
    Array Result;
    copy_if(File.Actions, std::back_inserter(Result), [&](const json::Value &Action) {
        const Object *Diagnostic = Action.getAsObject()->getArray("diagnostics")->front().getAsObject();
        return lineOf(Diagnostic, "start") <= Last && First <= lineOf(Diagnostic, "end");
    });
    return Result;
}

Server::Reply Server::atPosition(Feature Compute, const Document &File, const Object &Parameters) {
    std::optional<Position> Place = field<Position>(&Parameters, "position");
    if (!Place)
        return refusal(InvalidParameters, "expected a position");
    return isolated([&] { return Compute(Files, File, File.offsetOf(*Place)); });
}

/// Any open file may include the one that has changed, or get pointers from it.
void Server::invalidate() {
    for (auto &[Uri, File] : Files.Documents)
        File.IsStale = true;
}

void Server::check(Document &File) {
    Reply Checked = isolated([&] { return diagnose(Files, File); });
    json::Value Result =
        Checked ? std::move(*Checked) : notChecked("the analysis stopped: " + toString(Checked.takeError()));
    File.Actions = std::move(*Result.getAsObject()->getArray("actions"));
    File.IsStale = false;
    publish(File, std::move(*Result.getAsObject()->get("diagnostics")));
}

void Server::publish(const Document &File, json::Value Diagnostics) {
    Client.send(Object{
        {"method", "textDocument/publishDiagnostics"},
        {"params",
         Object{{"uri", File.Uri}, {"version", File.Version}, {"diagnostics", std::move(Diagnostics)}}}});
}

} // namespace hpf
