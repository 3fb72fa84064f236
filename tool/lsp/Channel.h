// JSON-RPC messages on standard input and output.
#ifndef HPF_LSP_CHANNEL_H
#define HPF_LSP_CHANNEL_H

#include <llvm/Support/JSON.h>

namespace hpf {

class Channel {
public:
    /// The body of the next message; none at the end of the input, and an error if the framing is broken.
    llvm::Expected<std::optional<std::string>> receive();
    /// Whether more input is there to be read.
    bool isPending() const;

    void send(llvm::json::Object Message);

private:
    bool readMore();

    std::string Buffer;
};

} // namespace hpf

#endif
