// The Language Server Protocol's requests and notifications.
#ifndef HPF_LSP_SERVER_H
#define HPF_LSP_SERVER_H

#include "lsp/Channel.h"
#include "lsp/Workspace.h"

namespace hpf {

class Server {
public:
    explicit Server(Workspace Files) : Files(std::move(Files)) {}

    /// Serves until `exit` or the end of the input, and tells whether `shutdown` came before.
    llvm::Expected<bool> serve();

private:
    using Reply = llvm::Expected<llvm::json::Value>;
    using Feature = llvm::json::Value (*)(const Workspace &, const Document &, size_t);

    void handle(llvm::StringRef Body);
    Reply dispatch(llvm::StringRef Method, const llvm::json::Object &Parameters);

    Reply initialize();
    Reply open(const llvm::json::Object &Parameters);
    Reply change(Document &File, const llvm::json::Object &Parameters);
    Reply close(Document &File);
    Reply actions(Document &File, const llvm::json::Object &Parameters);
    Reply atPosition(Feature Compute, const Document &File, const llvm::json::Object &Parameters);

    void invalidate();
    void check(Document &File);
    void publish(const Document &File, llvm::json::Value Diagnostics);

    Workspace Files;
    Channel Client;
    enum { Starting, Running, ShutDown } State = Starting;
    bool HasExited = false;
};

} // namespace hpf

#endif
