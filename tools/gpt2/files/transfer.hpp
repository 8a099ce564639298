// Fetching one file from the hub, with curl, which knows the user's proxies and certificates.
#pragma once

#include <optional>

#include "platform/files.hpp"

namespace lab::capstone {

// What the server says of a file. It may leave out all but the address.
struct RemoteFile {
  std::string address;
  std::string commit = {};
  std::string digest = {};  // SHA-256 for a large file; Git's SHA-1 for a small one
  std::optional<uintmax_t> size = {};
};

// Nothing if the server has no such file for us.
std::optional<RemoteFile> ask_about(const std::string& address);

// `to` appears only once it is whole and checked. Until then the bytes are in TO.incomplete, where
// a later call goes on.
void download(const RemoteFile& file, const fs::path& to, const std::string& title);

}  // namespace lab::capstone
