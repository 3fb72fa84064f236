// The protocol's framing: headers, an empty line, and as many bytes as Content-Length says.
#include "lsp/Channel.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <poll.h>
#include <unistd.h>

using namespace llvm;

namespace hpf {

constexpr size_t LongestHeader = 4096, LongestBody = size_t{1} << 28;

bool Channel::readMore() {
    char Bytes[1 << 16];
    ssize_t Count = sys::RetryAfterSignal(-1, ::read, STDIN_FILENO, &Bytes[0], sizeof Bytes);
    Buffer.append(Bytes, std::max<ssize_t>(Count, 0));
    return Count > 0;
}

bool Channel::isPending() const {
    pollfd Input{STDIN_FILENO, POLLIN, 0};
    return !Buffer.empty() || poll(&Input, 1, 0) > 0;
}

Expected<std::optional<std::string>> Channel::receive() {
    constexpr StringRef Gap = "\r\n\r\n";
    size_t HeaderEnd = 0, Length = 0;
    while ((HeaderEnd = StringRef(Buffer).find(Gap)) == StringRef::npos) {
        if (Buffer.size() > LongestHeader)
            return createStringError("a message has no header");
        if (!readMore())
            return std::nullopt;
    }
    bool HasLength = false;
    for (StringRef Line : split(StringRef(Buffer).take_front(HeaderEnd), '\n'))
        if (Line.consume_front_insensitive("Content-Length:"))
            HasLength = !Line.trim().getAsInteger(10, Length) && Length <= LongestBody;
    if (!HasLength)
        return createStringError("a message has no valid Content-Length");
    size_t Begin = HeaderEnd + Gap.size();
    while (Buffer.size() < Begin + Length)
        if (!readMore())
            return std::nullopt;
    std::string Body = Buffer.substr(Begin, Length);
    Buffer.erase(0, Begin + Length);
    return Body;
}

void Channel::send(json::Object Message) {
    Message["jsonrpc"] = "2.0";
    std::string Body;
    raw_string_ostream(Body) << json::Value(std::move(Message));
    outs() << "Content-Length: " << Body.size() << "\r\n\r\n" << Body;
    outs().flush();
}

} // namespace hpf
